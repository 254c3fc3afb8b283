// Opens pages in headless Chromium. Any error or request that a page causes fails its test.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchChromium, settled } from "./chromium.mjs";

const browser = await launchChromium();
const tab = await browser.newPage({ viewport: { width: 1280, height: 800 } });
tab.setDefaultTimeout(20000);
after(() => browser.close());

/** What the command prints, in the folder of the results. */
export function hotline(...words) {
    return execFileSync("hotline", words, { cwd: process.env.PAGES, encoding: "utf8" });
}

export const reportRows = (...words) => JSON.parse(hotline(...words, "--format", "json")).rows;

/** A test on the page at ADDRESS, as in "before.html#view=flame". */
export function pageTest(name, address, body, colorScheme = "light") {
    test(name, async () => {
        const [file, state = ""] = address.split("#");
        const url = pathToFileURL(join(process.env.PAGES, file)).href;
        const faults = [];

        await tab.goto("about:blank");
        await tab.emulateMedia({ colorScheme });
        tab.on("pageerror", (error) => faults.push(error.stack));
        tab.on("console", (message) => message.type() === "error" && faults.push(message.text()));
        tab.on(
            "request",
            (request) => request.url().split("#")[0] === url || faults.push(request.url()),
        );
        try {
            await tab.goto(`${url}#${state}`);
            await settled(tab);
            await body(tab);
        } finally {
            for (const event of ["pageerror", "console", "request"]) tab.removeAllListeners(event);
            assert.deepEqual(faults, []);
        }
    });
}

export const stateOf = (page) =>
    page.evaluate(() => Object.fromEntries(new URLSearchParams(location.hash.slice(1))));

export async function click(page, role, name) {
    await page.getByRole(role, { name, exact: true }).first().click();
    await settled(page);
}

export async function press(page, ...keys) {
    for (const key of keys) await page.keyboard.press(key);
    await settled(page);
}

/** The rows of the view's Nth table, as objects with a field for each heading, and fullName. */
export function tableOf(page, n = 0) {
    return page
        .locator("#view table.rows")
        .nth(n)
        .evaluate((table) => {
            const titles = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
            const textOf = (cell) => (cell.querySelector(".function") ?? cell).textContent;
            return [...table.tBodies[0].rows].map((row) => ({
                ...Object.fromEntries([...row.cells].map((cell, i) => [titles[i], textOf(cell)])),
                fullName: row.querySelector(".function")?.title,
            }));
        });
}

/** Whether TEXT, as in "12.5 ms", is SECONDS rounded to its digits. */
export function shows(text, seconds) {
    const [, digits, unit] = /([\d.]+) ([mµ]?s)/.exec(text || "0 µs");
    const scale = { s: 1, ms: 1e-3, µs: 1e-6 }[unit];
    const lastDigit = 10 ** -(digits.split(".")[1]?.length ?? 0) * scale;
    return Math.abs(digits * scale - seconds) <= lastDigit / 2 + 5e-6;
}

/** The first time in TEXT is SECONDS, to within a dozen samples or a seventh. */
export function assertAbout(text, seconds) {
    const [, digits, unit] = /([\d.]+) (m?s)/.exec(text);
    const error = Math.abs(digits / (unit === "ms" ? 1000 : 1) - seconds);
    assert.ok(error <= Math.max(0.048, seconds / 7), `${text} is not about ${seconds} s`);
}

/** Acts on the canvas called NAME. X is a part of its width and Y is in pixels. */
export function canvasOf(page, name) {
    const canvas = page.getByRole("img", { name });
    const moveTo = async (x, y) => {
        const box = await canvas.boundingBox();
        await page.mouse.move(box.x + x * box.width, box.y + y);
    };
    return {
        moveTo,
        async tip(x, y) {
            await moveTo(x, y);
            return (await page.locator("#tooltip:visible").allInnerTexts()).join();
        },
        /** The first place along a row whose tip matches. */
        async find(pattern, y, from = 0.01) {
            // On a busy machine threads run in short bursts, which a coarse search can miss.
            for (const step of [0.02, 0.002])
                for (let x = from; x < 1; x += step)
                    if (pattern.test(await this.tip(x, y))) return x;
            assert.fail(`nothing at ${y} in the ${name} matches ${pattern}`);
        },
        async drag(from, to) {
            await moveTo(...from);
            await page.mouse.down();
            await moveTo(...to);
            await page.mouse.up();
            await settled(page);
        },
        click(x, y) {
            return this.drag([x, y], [x, y]);
        },
        pixel: (x, y) =>
            canvas.evaluate(
                (it, at) => [
                    ...it.getContext("2d").getImageData(at[0] * it.width, at[1], 1, 1).data,
                ],
                [x, y],
            ),
    };
}

export const chosenLine = (page) => page.locator("[aria-label=source] .chosen").innerText();
