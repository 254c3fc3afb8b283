// usage: node speedscope.mjs FILE...
// Opens each file in speedscope, and prints what it made of them: {FILE: {FUNCTION: total}}.

import { readFileSync } from "node:fs";
import { launchChromium } from "./chromium.mjs";

const SPEEDSCOPE = new URL("../node_modules/speedscope/dist/release/index.html", import.meta.url);

/** SAVED is in speedscope's own format. A function that calls itself counts at each level. */
function totalsOf(saved) {
    const totals = {};
    for (const { type, frame, at } of saved.profiles.flatMap((profile) => profile.events)) {
        const [name] = saved.shared.frames[frame].name.split(" {"); // a trace's arguments follow
        totals[name] = (totals[name] ?? 0) + (type === "O" ? -at : at);
    }
    return totals;
}

const browser = await launchChromium();
const result = {};
try {
    for (const file of process.argv.slice(2)) {
        const page = await browser.newPage();
        await page.goto(SPEEDSCOPE.href);
        await page.locator("input[type=file]").setInputFiles(file);
        const download = page.waitForEvent("download");
        await page.getByText("Export").click();
        result[file] = totalsOf(JSON.parse(readFileSync(await (await download).path())));
        await page.close();
    }
} finally {
    await browser.close();
}
console.log(JSON.stringify(result));
