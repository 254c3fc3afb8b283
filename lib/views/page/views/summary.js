// The view that the page opens on.

import { NONE } from "../model/data.js";
import { functionRows, hottest, hottestFrames, spreadOf, weightsByRank } from "../model/rows.js";
import { activityColour } from "../ui/colours.js";
import { h } from "../ui/dom.js";
import { capitalised, largestOf, showShare, showWeight } from "../ui/format.js";
import { NO_FILTERS, VIEW_SETTINGS } from "../ui/state.js";
import { plainTable, tableRow } from "../ui/table.js";
import { codeState, functionLink, legend, link, shareBar } from "../ui/widgets.js";

/** @typedef {import("../ui/state.js").Context} Context */
/** @typedef {import("../model/run.js").Run} Run */

const SUMMARY_FUNCTIONS = 10;
const SUMMARY_RANK_BARS = 8;
const SUMMARY_RANK_COLUMNS = 4;
const SUMMARY_PROBLEMS = 8;
const QUOTED_LINES = 4;

/** @type {Record<string, string>} The view that shows each kind of finding best. */
const VIEW_OF_FINDING = {
    "rank-imbalance": "ranks",
    "thread-imbalance": "timeline",
    "shared-cores": "timeline",
    "scalar-loop": "loops",
};

/** @type {(title: string, ...children: (import("../ui/dom.js").Child | import("../ui/dom.js").Child[])[]) => HTMLElement} */
const card = (title, ...children) =>
    h("section", { class: "card" }, h("h2", {}, title), ...children);

/**
 * @param {Run} run
 * @param {import("../model/data.js").Evidence} evidence
 */
function evidenceItem(run, { role, fn, file, first, last, note }) {
    const text = run.data.files[file]?.lines ?? {};
    const quoted = [];
    for (let line = first; line <= last && line in text && quoted.length < QUOTED_LINES; line++)
        quoted.push(h("div", {}, h("span", { class: "number" }, line), text[line]));

    const name =
        fn !== NONE && functionLink(run, fn, { ...NO_FILTERS, ...codeState(fn, file, first) });
    const place = h(
        "span",
        { class: "hint" },
        [run.place(file, first, last), note].filter(Boolean).join(" · "),
    );
    return h(
        "li",
        {},
        `${capitalised(role)}: `,
        name,
        " ",
        place,
        quoted.length > 0 && h("pre", {}, quoted),
    );
}

/**
 * @param {Run} run
 * @param {import("../model/data.js").Finding} finding
 */
function findingItem(run, { kind, headline, detail, advice, evidence }) {
    const [{ fn, file, first } = { fn: NONE, file: NONE, first: 0 }] = evidence;
    const target =
        kind === "scalar-loop" && fn !== NONE
            ? { view: "source", ...codeState(fn, file, first) }
            : { view: VIEW_OF_FINDING[kind] ?? "functions" };

    return h(
        "li",
        { class: "finding" },
        h("h3", {}, link({ ...VIEW_SETTINGS, ...NO_FILTERS, ...target }, {}, headline)),
        detail && h("p", {}, detail),
        h(
            "ul",
            {},
            evidence.map((it) => evidenceItem(run, it)),
        ),
        advice && h("p", { class: "advice" }, advice),
    );
}

/**
 * A bar for each rank, or for the ranks that work least and most.
 * @param {Context} context
 * @param {Float64Array[]} ofActivity
 * @param {number[]} ranks
 */
function activityBars({ run, selection }, ofActivity, ranks) {
    const byWork = [...ranks].sort((a, b) => ofActivity[0][b] - ofActivity[0][a]);
    const few = ranks.length <= SUMMARY_RANK_BARS;
    const shown = few ? ranks : [byWork[0], byWork[byWork.length >> 1], byWork[byWork.length - 1]];
    const sumOf = (/** @type {number} */ rank) =>
        ofActivity.reduce((sum, byRank) => sum + byRank[rank], 0);
    const largest = largestOf(shown, sumOf);

    const bars = shown.flatMap((rank, i) => {
        const parts = ofActivity.map((byRank, activity) => {
            const share = byRank[rank] / largest;
            const text = showWeight(selection, byRank[rank], largest);
            const style = `width:${100 * share}%;background:var(--${activityColour(activity)})`;
            return (
                share > 0 &&
                h(
                    "span",
                    { style, title: `${run.data.activities[activity]} ${text}` },
                    share > 0.12 && text,
                )
            );
        });
        const name = `rank ${run.data.ranks[rank]}${few ? "" : [", most work", ", median", ", least work"][i]}`;
        return [
            link({ ranks: String(run.data.ranks[rank]) }, {}, name),
            h("div", { class: "stacked" }, parts),
        ];
    });
    const entries = ofActivity.flatMap((byRank, activity) => {
        const share = byRank.reduce((a, b) => a + b) / selection.weight;
        return share
            ? [[activityColour(activity), `${run.data.activities[activity]} ${showShare(share)}`]]
            : [];
    });
    return [h("div", { class: "bars" }, bars), legend(entries)];
}

/** @param {Context} context */
function timeCard(context) {
    const { run, selection } = context;
    const rows = hottest(functionRows(selection), SUMMARY_FUNCTIONS);
    const { ofActivity, ofFunction } = weightsByRank(
        selection,
        rows.map((row) => row.id),
    );
    const ranks = [...run.data.ranks.keys()].filter((rank) => selection.hasRank[rank]);
    const frames = hottestFrames(selection);
    const largest = largestOf(ofFunction, (byRank) => spreadOf(selection, byRank).most);

    /** @typedef {import("../ui/table.js").Column<number>} Column */
    /** @type {(title: string, weight: (byRank: Float64Array) => number) => Column} */
    const figure = (title, weight) => ({
        title,
        kind: "figure",
        cell: (i) => showWeight(selection, weight(ofFunction[i]), largest),
    });
    const figures =
        ranks.length <= SUMMARY_RANK_COLUMNS
            ? ranks.map((rank) =>
                  figure(
                      ranks.length > 1 ? `Rank ${run.data.ranks[rank]}` : "Self",
                      (it) => it[rank],
                  ),
              )
            : /** @type {const} */ (["least", "mean", "most"]).map((key) =>
                  figure(capitalised(key), (it) => spreadOf(selection, it)[key]),
              );
    const colourOf = (/** @type {number} */ i) =>
        activityColour(selection.activityOf(frames[rows[i].id]));
    /** @type {Column[]} */
    const columns = [
        {
            title: "Share",
            kind: "bar",
            cell: (i) => shareBar(rows[i].self / selection.weight, colourOf(i)),
        },
        ...figures,
        { title: "Function", kind: "name", cell: (i) => functionLink(run, rows[i].id) },
    ];
    const table = plainTable(
        columns,
        h(
            "tbody",
            {},
            rows.map((_, i) => tableRow(columns, i)),
        ),
    );
    const title = selection.inEvents ? `Where the ${run.data.event} are` : "Where the time goes";
    return card(
        title,
        run.activities.length + ranks.length > 2 &&
            h("div", {}, activityBars(context, ofActivity, ranks)),
        table,
    );
}

/** @param {Context} context */
export function summaryView(context) {
    const { run, selection } = context;
    const { verdict, figures, facts, problems, findings } = run.data.summary;
    const tiles = figures.map(([label, value]) => h("div", {}, h("strong", {}, value), label));
    const terms = facts.flatMap(([label, value]) => [h("dt", {}, label), h("dd", {}, value)]);
    const findingsCard =
        findings.length > 0 &&
        card(
            "Findings in the whole run",
            h(
                "ol",
                {},
                findings.map((it) => findingItem(run, it)),
            ),
        );
    const timeOrNothing =
        selection.weight > 0 ? timeCard(context) : card("No samples", "Nothing was sampled here.");
    const aboutCard = card("The run", h("dl", {}, terms));

    return [
        h(
            "div",
            { class: "scroll grow summary" },
            h(
                "div",
                { class: "headline" },
                h("p", {}, verdict),
                h("div", { class: "tiles" }, tiles),
            ),
            problems.slice(0, SUMMARY_PROBLEMS).map((text) => h("p", { class: "notice" }, text)),
            h(
                "div",
                { class: "cards" },
                h("div", {}, timeOrNothing, findingsCard && aboutCard),
                h("div", {}, findingsCard || aboutCard),
            ),
        ),
    ];
}
