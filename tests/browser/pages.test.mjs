import assert from "node:assert/strict";
import {
    assertAbout,
    canvasOf,
    chosenLine,
    click,
    pageTest,
    stateOf,
    tableOf,
} from "./browser.mjs";

pageTest(
    "the differential flame graph shows what became faster",
    "both.html#view=changes",
    async (page) => {
        const graph = canvasOf(page, "flame graph");
        const row = (name) => tableOf(page).then((rows) => rows.find((it) => it.Function === name));

        assert.match((await row("late"))["Self time is"], /[3-9]\.\d× less/);
        assert.match((await row("early"))["Self time is"], /within noise/);

        await click(page, "button", "Before: before");
        const [red, , blue] = await graph.pixel(await graph.find(/^descend[^]*less/, 50), 41);
        assert.ok(blue > red + 50);
        await graph.click(await graph.find(/^late/, 70), 70);
        assert.match(await chosenLine(page), /the late line/);

        await click(page, "link", "Functions");
        assertAbout((await row("late")).Self, 0.5);
        await click(page, "button", "After: after");
        assertAbout((await row("late")).Self, 0.1);
    },
);

pageTest("names, paths and source stay text in every view", "hostile.html", async (page) => {
    const region = '</option>"\n<b>&x=1#\ufffd';
    let seen = "";

    await page.getByLabel("Region").selectOption(region);
    assert.equal((await stateOf(page)).region, region);
    for (const tab of await page.locator("#tabs a").allInnerTexts()) {
        await click(page, "link", tab);
        seen += await page.locator("#view").textContent();
        assert.equal(await page.locator("img, svg, body script:not(body > *)").count(), 0);
    }
    await click(page, "link", "Functions");
    await click(page, "link", "spin");
    seen += await page.locator("#view").textContent();

    for (const text of [
        '// </script><script>window.broken=1</script> "DATA" %s $& \\u003c',
        "<img src=x onerror=window.broken=1>\ufffd&amp;/<!--<script>.c",
        "<svg onload=window.broken=1>\ufffd",
        "__proto__",
    ])
        assert.ok(seen.includes(text), text);
    assert.equal(await page.evaluate(() => window.broken), undefined);
});

pageTest("an address that makes no sense still gives a page", "both.html", async (page) => {
    const nonsense =
        "fn=length&at=x&zoom=9999.a&sort=-__proto__&window=9-1&open=-4.x&from=x&ranks=,&run=7";
    for (const tab of await page.locator("#tabs a").allInnerTexts()) {
        await page.evaluate((state) => (location.hash = state), `view=constructor&${nonsense}`);
        await click(page, "link", tab);
        assert.ok(await page.locator("#view > *").count(), tab);
    }
});
