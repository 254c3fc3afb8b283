import assert from "node:assert/strict";
import {
    assertAbout,
    canvasOf,
    chosenLine,
    click,
    pageTest,
    press,
    stateOf,
    tableOf,
} from "./browser.mjs";
import { settled } from "./chromium.mjs";

const FLAME_ROW = 20;
const rowAt = (depth) => (depth + 0.5) * FLAME_ROW;

pageTest(
    "it opens on the findings, and a scalar loop leads to its code",
    "stencil.html",
    async (page) => {
        await page.locator(".finding h3 a", { hasText: "vectorised" }).first().click();
        await settled(page);
        assert.match(await page.locator("#view h2").innerText(), /residual/);
        assert.match(
            await page.locator("[aria-label=source]").innerText(),
            /v\(i, j\) - u\(i, j\)/,
        );
        assert.match(await page.locator("[aria-label=assembly]").innerText(), /scalar/);

        await click(page, "link", "Loops");
        const sweep = (await tableOf(page)).find((row) => row.Function.includes("sweep"));
        assert.match(sweep.Arithmetic, /128-bit vectors/);
    },
);

pageTest(
    "the flame graph zooms, shows code, and goes back",
    "before.html#view=flame",
    async (page) => {
        const graph = canvasOf(page, "flame graph");
        const x = await graph.find(/^early/, rowAt(2));

        await graph.click(x, rowAt(2));
        assert.match(await graph.tip(0.01, rowAt(2)), /^early/);
        assert.match(await graph.tip(0.99, rowAt(2)), /^early/);
        assert.match(await chosenLine(page), /the early line/);

        await page.reload();
        await settled(page);
        assert.match(await graph.tip(0.5, rowAt(2)), /^early/);
        await page.goBack();
        await settled(page);
        assert.doesNotMatch(await graph.tip(0.01, rowAt(2)), /^early/);
        assert.equal(await page.locator(".dock").count(), 0);
    },
);

pageTest(
    "the flame graph searches and inverts",
    "before.html#view=flame&region=second&ranks=1",
    async (page) => {
        const graph = canvasOf(page, "flame graph");

        await press(page, "/", "L", "a", "t", "e");
        assertAbout(await page.locator("#view .hint").innerText(), 0.4);
        assert.deepEqual(await graph.pixel(0.5, rowAt(3)), [0xf7, 0xdc, 0x4b, 255]);
        assert.notDeepEqual(await graph.pixel(0.5, rowAt(2)), [0xf7, 0xdc, 0x4b, 255]);

        await click(page, "button", "Inverted");
        for (const [depth, name] of ["late", "descend", "main"].entries())
            assert.ok((await graph.tip(0.3, rowAt(depth + 1))).startsWith(name), name);
    },
);

pageTest(
    "the keyboard alone reaches a line of source",
    "before.html#region=first",
    async (page) => {
        const tabTo = async (key) => {
            for (let i = 0; !(await page.locator(`[data-key="${key}"]:focus`).count()); i++) {
                assert.ok(i < 40, `Tab never reaches ${key}`);
                await page.keyboard.press("Tab");
            }
        };
        await tabTo("tab flame");
        await press(page, "Enter");
        await tabTo("flame graph");
        await press(page, "ArrowDown", "ArrowDown", "Enter");
        assert.match(await chosenLine(page), /the early line/);
        await press(page, "Escape");
        assert.equal((await stateOf(page)).zoom, undefined);
    },
);

pageTest("trees fold, and lead to callers and callees", "before.html#view=tree", async (page) => {
    const names = async (n, title) => (await tableOf(page, n)).map((row) => row[title]);

    assert.ok((await names(0, "Function")).includes("late"));
    await click(page, "button", "Fold or unfold main");
    assert.ok(!(await names(0, "Function")).includes("late"));
    await press(page, "Enter");
    await page.locator("tr", { hasText: "descend" }).getByRole("link", { name: "callers" }).click();
    await settled(page);
    assert.deepEqual(await names(0, "Callers"), ["main"]);
    assert.deepEqual(await names(1, "Callees"), ["descend"]);
});

pageTest("tables sort and search", "before.html#view=functions", async (page) => {
    await click(page, "button", "Function");
    const names = (await tableOf(page)).map((row) => row.Function);
    assert.deepEqual(names, names.toSorted());
    await press(page, "Enter");
    assert.ok((await tableOf(page))[0].Function > names[0]);
    await page.getByLabel("Search").fill("descend");
    assert.deepEqual(
        (await tableOf(page)).map((row) => row.Function),
        ["descend"],
    );
});

pageTest("a function in any view leads to its code in one click", "before.html", async (page) => {
    for (const tab of ["Summary", "Call tree", "Functions", "Loops", "Lines", "Ranks", "Callers"]) {
        await click(page, "link", tab);
        await click(page, "link", "early");
        assert.match(await chosenLine(page), /the early line/, tab);
    }
    await click(page, "link", "Summary");
    await click(page, "link", "MPI_Barrier");
    assert.match(await chosenLine(page), /the waiting line/);
});

pageTest("source and assembly follow each other", "before.html#view=functions", async (page) => {
    const assembly = page.locator("[aria-label=assembly]");
    await click(page, "link", "main");
    await page.locator("[aria-label=source] tr", { hasText: "early();" }).click();
    assert.match((await assembly.locator(".chosen").allInnerTexts()).join(), /(call|bl).*early/);
    await assembly.locator("tr", { hasText: /(call|bl).*descend/ }).click();
    assert.match(await chosenLine(page), /descend\(3/);
});

pageTest("filters are typed, checked and cleared", "before.html#view=functions", async (page) => {
    await page.getByLabel("ranks", { exact: true }).fill("7");
    await press(page, "Enter");
    assert.equal((await stateOf(page)).ranks, undefined);
    await page.getByLabel("ranks", { exact: true }).fill(" 1 ");
    await press(page, "Enter");
    await page.getByLabel("Region").selectOption("first");
    assert.equal((await tableOf(page))[0].Function, "early");
    await page.getByLabel("from", { exact: true }).fill("999");
    await press(page, "Enter");
    assert.match(await page.locator("#view").innerText(), /No samples/);
    await click(page, "button", "Clear filters");
    assert.deepEqual(await stateOf(page), { view: "functions" });
});

pageTest(
    "it follows the dark theme, and every view fits 1280 pixels",
    "before.html",
    async (page) => {
        const background = () =>
            page.evaluate(() => getComputedStyle(document.body).backgroundColor);

        assert.equal(await background(), "rgb(20, 23, 28)");
        await click(page, "button", "Light");
        assert.equal(await background(), "rgb(255, 255, 255)");
        for (const tab of await page.locator("#tabs a").allInnerTexts()) {
            await click(page, "link", tab);
            assert.equal(
                await page.evaluate(() => document.documentElement.scrollWidth),
                1280,
                tab,
            );
        }
    },
    "dark",
);

pageTest("a finding of imbalance leads to the heat map", "before.html", async (page) => {
    await page.locator(".finding h3 a", { hasText: "Rank 1" }).click();
    await page.getByRole("img", { name: "heat map" }).waitFor();
});
