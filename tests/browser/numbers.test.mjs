// The page adds samples up itself, under its own filters. It must come to the terminal's figures.

import assert from "node:assert/strict";
import { basename } from "node:path";
import { click, pageTest, reportRows, shows, tableOf } from "./browser.mjs";

async function wholeTable(page, tab) {
    await click(page, "link", tab);
    const more = page.getByRole("button", { name: "Show more" });
    while (await more.count()) await more.click();
    return tableOf(page);
}

/** Each wanted row takes one of the page's rows, and none is left. */
function assertSameRows(shown, wanted, same) {
    assert.ok(wanted.length);
    for (const row of wanted) {
        const at = shown.findIndex((candidate) => same(candidate, row));
        assert.ok(
            at >= 0,
            `the page lacks ${JSON.stringify(row)}; it has ${JSON.stringify(shown.slice(0, 3))}`,
        );
        shown.splice(at, 1);
    }
    assert.deepEqual(shown, []);
}

const sameCost = (shown, row) =>
    row.full_name === shown.fullName &&
    shows(shown.Self, row.self_s) &&
    shows(shown.Total, row.total_s) &&
    Number(shown.Samples.replaceAll(",", "")) === row.self_hits;

const samePlace = (shown, row) =>
    shown.Where.split("-").shift() ===
    (row.file ? `${basename(row.file)}:${row.line}` : "").split("-").shift();

const FILTERS = {
    "": [],
    "ranks=1": ["--rank", "1"],
    "threads=0&region=second": ["--thread", "0", "--region", "second"],
    "from=0.3&to=0.8": ["--from", "0.3", "--to", "0.8"],
    "ranks=0&from=0.4&internals=1": ["--rank", "0", "--from", "0.4", "--internals"],
};

for (const [state, options] of Object.entries(FILTERS)) {
    pageTest(
        `tables with ${options.join(" ") || "no filter"}`,
        `before.html#${state}`,
        async (page) => {
            const report = (by) =>
                reportRows("report", "before", "--by", by, ...options).filter((row) => row.total_s);
            const samePlaceAndCost = (shown, row) => sameCost(shown, row) && samePlace(shown, row);

            assertSameRows(await wholeTable(page, "Functions"), report("function"), sameCost);
            assertSameRows(await wholeTable(page, "Lines"), report("line"), samePlaceAndCost);

            // Loops are sought in hot functions: those of the whole run for the page, and those of
            // the selection in the terminal. The program's own functions are hot in both.
            const counts = (place) => !options.length || place?.includes("phases.c");
            const shown = (await wholeTable(page, "Loops")).filter((row) => counts(row.Where));
            const wanted = report("loop").filter((row) => row.address && counts(row.file));
            // On a busy machine, a span of time may hold nothing but MPI_Init.
            if (wanted.length || !options.includes("--to")) assertSameRows(shown, wanted, sameCost);
            else assert.deepEqual(shown, []);
        },
    );
}

pageTest("blocked time", "before.html#view=functions", async (page) => {
    await click(page, "button", "Blocked");
    const wanted = reportRows("report", "before", "--by", "function").filter(
        (row) => row.blocked_total_s,
    );
    assertSameRows(
        await wholeTable(page, "Functions"),
        wanted,
        (shown, row) => row.full_name === shown.fullName && shows(shown.Total, row.blocked_total_s),
    );
});

for (const [button, options] of [
    ["Top down", []],
    ["Bottom up", ["--bottom-up"]],
]) {
    pageTest(`call tree, ${button}`, "before.html#view=tree", async (page) => {
        const wanted = reportRows("tree", "before", "--min-share", "0", ...options);
        await click(page, "button", button);
        const rows = (await tableOf(page)).filter((row) => row.Total);

        assert.ok(rows.length > 3);
        for (const row of rows) {
            const name = row.fullName;
            assert.ok(
                wanted.some((it) => it.full_name === name && shows(row.Total, it.total_s)),
                name,
            );
        }
    });
}

pageTest("changes", "both.html#view=changes", async (page) => {
    const wanted = reportRows("diff", "before", "after").filter(
        (row) => row.before_s || row.after_s,
    );
    assertSameRows(
        await wholeTable(page, "Changes"),
        wanted,
        (shown, row) =>
            row.full_name === shown.fullName &&
            shows(shown.Before, row.before_s) &&
            shows(shown.After, row.after_s) &&
            (row.significant
                ? !shown["Self time is"].includes("noise")
                : shows(shown["Self time is"], row.noise_s)),
    );
});
