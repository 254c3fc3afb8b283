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

const CLOSED = "before.html#view=timeline&open=none";
/** Where things are on the timeline: rank 0's band and regions, and the lanes' names. */
const [BAND, REGIONS, NAMES, LANES] = [30, 58, 0.05, 0.15];

/** The part of the timeline in sight, once the address has another one than BEFORE. */
async function windowAfter(page, before) {
    const windowOf = (old) => {
        const text = new URLSearchParams(location.hash.slice(1)).get("window") ?? "";
        return text !== old && { text };
    };
    const { text } = await (await page.waitForFunction(windowOf, before?.text ?? "")).jsonValue();
    const [from, to] = text.split("-").map(Number);
    return { text, from, to, length: to - from };
}

pageTest("W, A, S, D and the wheel zoom and pan", CLOSED, async (page) => {
    await page.keyboard.press("w");
    const near = await windowAfter(page);
    await press(page, "d");
    const right = await windowAfter(page, near);
    assert.ok(right.from > near.from);
    await press(page, "a");
    const left = await windowAfter(page, right);
    assert.ok(left.from < right.from);

    await canvasOf(page, "timeline").moveTo(0.5, BAND);
    await page.mouse.wheel(0, -300);
    const nearer = await windowAfter(page, left);
    assert.ok(nearer.length < left.length / 2);
    await press(page, "s");
    const further = await windowAfter(page, nearer);
    assert.ok(further.length > nearer.length);

    await click(page, "button", "Select what is shown");
    assert.ok(Math.abs((await stateOf(page)).from - further.from) < 0.01);
    await click(page, "button", "Show all");
    assert.equal((await windowAfter(page, further)).text, "");
});

pageTest("a click on a slice opens its line", CLOSED, async (page) => {
    const timeline = canvasOf(page, "timeline");
    await timeline.click(await timeline.find(/^early/, BAND, LANES), BAND);
    assert.match(await chosenLine(page), /the early line/);
    await timeline.click(await timeline.find(/^MPI_Barrier[^]*MPI.*core \d/, BAND, LANES), BAND);
    assert.match(await chosenLine(page), /the waiting line/);
});

pageTest(
    "lanes are coloured by activity or by region, and open into stacks",
    CLOSED,
    async (page) => {
        const timeline = canvasOf(page, "timeline");
        // A phase's first sample also covers a little of what came before it.
        const wellInside = async (phase) =>
            timeline.find(phase, BAND, (await timeline.find(phase, BAND, LANES)) + 0.02);
        const working = await wellInside(/^early/);
        const waiting = await wellInside(/^MPI_Barrier/);
        const bottom = 47;

        assert.deepEqual(await timeline.pixel(working, bottom), [0x5a, 0xae, 0xea, 255]);
        assert.deepEqual(await timeline.pixel(waiting, bottom), [0xf0, 0xa8, 0x30, 255]);
        await click(page, "button", "Region");
        assert.deepEqual(await timeline.pixel(working, bottom), [0x3d, 0xbb, 0x98, 255]);
        assert.match(await timeline.tip(working, REGIONS), /^first/);

        await timeline.click(0.008, BAND);
        assert.match(await timeline.tip(working, REGIONS + 32), /^main/);
        assert.match(await timeline.tip(working, REGIONS + 48), /^early/);
    },
);

pageTest("a range and some ranks filter the other views", CLOSED, async (page) => {
    const timeline = canvasOf(page, "timeline");
    const start = await timeline.find(/^early/, BAND, LANES);

    await timeline.drag([start, BAND], [start + 0.02, BAND]);
    await timeline.click(NAMES, BAND);
    assert.equal((await stateOf(page)).ranks, "0");
    await click(page, "link", "Functions");
    const names = (await tableOf(page)).map((row) => row.Function);
    assert.equal(names[0], "early");
    assert.ok(!names.includes("helper"));

    const { to } = await stateOf(page);
    await canvasOf(page, "overview").drag([0.5, 30], [0.99, 30]);
    assert.ok(Number((await stateOf(page)).to) > Number(to));
    assert.ok((await tableOf(page)).some((row) => row.Function === "helper"));
});

pageTest(
    "the heat map shows who does more, and selects ranks",
    "before.html#view=heat",
    async (page) => {
        const map = canvasOf(page, "heat map");
        const labels = await page.locator(".heat-map .labels > div").allInnerTexts();
        const y = (labels.indexOf("late") + 0.5) * 22;
        const [[lessRed, , lessBlue], [moreRed, , moreBlue]] = [
            await map.pixel(0.4, y),
            await map.pixel(0.9, y),
        ];

        assert.ok(lessBlue > lessRed + 20);
        assert.ok(moreRed > moreBlue + 20);
        assert.match(await map.tip(0.9, y), /rank 1/);
        assertAbout(await map.tip(0.9, y), 0.4);
        await map.drag([0.1, y], [0.9, y]);
        assert.equal((await stateOf(page)).ranks, "0-1");
        await map.click(0.9, y);
        assert.equal((await stateOf(page)).ranks, "1");
    },
);

pageTest("the keys reach a slice and its line", CLOSED, async (page) => {
    const tip = () => page.locator("#tooltip:visible").allInnerTexts();
    await page.locator("[data-key=timeline]").focus();
    for (let i = 0; i < 70; i++) await page.keyboard.press("ArrowLeft");
    for (let i = 0; !/^early/.test(await tip()); i++) {
        assert.ok(i < 140, "the cursor never reaches early()");
        await page.keyboard.press("ArrowRight");
    }
    await press(page, "Enter");
    assert.match(await chosenLine(page), /the early line/);
});
