// usage: node time_page.mjs PAGE
// Prints as JSON the seconds that Chromium takes to draw the page, and to draw it again after each
// kind of change. Each is the median of several, up to the end of the frame that shows it.

import { pathToFileURL } from "node:url";
import { launchChromium, settled } from "../../tests/browser/chromium.mjs";

const ROUNDS = 5;
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** Runs in the page. ACT is a key to press, or an address to go to. */
async function redrawTime(act) {
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const start = performance.now();
    if (act.key) {
        document.dispatchEvent(new KeyboardEvent("keydown", act));
    } else {
        history.pushState(null, "", `#${act.address}`);
        dispatchEvent(new PopStateEvent("popstate"));
    }
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return (performance.now() - start) / 1000;
}

/** The address that a click on the flame graph leads to. */
async function zoomAddress(page, view, depth) {
    await page.evaluate(redrawTime, { address: view });
    await page
        .getByRole("img", { name: "flame graph" })
        .click({ position: { x: 5, y: depth * 20 + 5 } });
    return new URL(page.url()).hash.slice(1);
}

const browser = await launchChromium();
const seconds = {};
let page;

const openings = [];
for (let round = 0; round < 3; round++) {
    await page?.close();
    page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await page.goto(pathToFileURL(process.argv[2]).href);
    await settled(page);
    openings.push((await page.evaluate(() => performance.now())) / 1000);
}
seconds.open = median(openings);

async function measure(name, actOf) {
    const times = [];
    for (let round = 1; round <= ROUNDS; round++)
        times.push(await page.evaluate(redrawTime, await actOf(round)));
    seconds[name] = median(times);
}

const FLAMES = ["flame", "flame&inverted=1"];
for (const view of ["summary", ...FLAMES, "tree", "functions", "timeline", "heat"]) {
    await measure(`${view}, by rank`, (round) => ({ address: `view=${view}&ranks=${round}-990` }));
    await measure(`${view}, by time`, (round) => ({ address: `view=${view}&from=0.0${round}` }));
}
for (const view of FLAMES)
    await measure(`${view}, zoom`, async (round) => {
        const address = await zoomAddress(page, `view=${view}`, round);
        await page.evaluate(redrawTime, { address: `view=${view}` });
        return { address };
    });
await page.evaluate(redrawTime, { address: "view=timeline" });
await measure("timeline, zoom", (round) => ({ key: round % 2 ? "w" : "s" }));

await browser.close();
console.log(JSON.stringify(seconds));
