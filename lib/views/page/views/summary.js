// The view that the page opens on.

import { NONE } from "../model/data.js";
import { memberName } from "../model/members.js";
import { functionRows, hottest, hottestFrames, spreadOf, weightsByMember } from "../model/rows.js";
import { activityColour } from "../ui/colours.js";
import { h } from "../ui/dom.js";
import { capitalised, largestOf, showShare, showWeight } from "../ui/format.js";
import { NO_FILTERS, VIEW_SETTINGS } from "../ui/state.js";
import { plainTable, tableRow } from "../ui/table.js";
import { codeState, functionLink, legend, link, shareBar } from "../ui/widgets.js";

/** @typedef {import("../ui/state.js").Context} Context */
/** @typedef {import("../model/run.js").Run} Run */

const SUMMARY_FUNCTIONS = 10;
const SUMMARY_MEMBER_BARS = 8;
const SUMMARY_MEMBER_COLUMNS = 4;
const SUMMARY_PROBLEMS = 8;
const QUOTED_LINES = 4;

/** @type {Record<string, string>} The view that shows each kind of finding best. */
const VIEW_OF_FINDING = {
    "rank-imbalance": "heat",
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
 * A bar for each member, or for the members that work least and most.
 * @param {Context} context
 * @param {Float64Array[]} ofActivity
 */
function activityBars({ run, selection }, ofActivity) {
    const { noun, filter, numbers } = run.members;
    const { members } = selection;
    const byWork = [...members].sort((a, b) => ofActivity[0][b] - ofActivity[0][a]);
    const few = members.length <= SUMMARY_MEMBER_BARS;
    const shown = few
        ? members
        : [byWork[0], byWork[byWork.length >> 1], byWork[byWork.length - 1]];
    const sumOf = (/** @type {number} */ member) =>
        ofActivity.reduce((sum, byMember) => sum + byMember[member], 0);
    const largest = largestOf(shown, sumOf);

    const bars = shown.flatMap((member, i) => {
        const parts = ofActivity.map((byMember, activity) => {
            const share = byMember[member] / largest;
            const text = showWeight(selection, byMember[member], largest);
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
        const name =
            memberName(noun, numbers[member]) +
            (few ? "" : [", most work", ", median", ", least work"][i]);
        return [
            link({ [filter]: String(numbers[member]) }, {}, name),
            h("div", { class: "stacked" }, parts),
        ];
    });
    const entries = ofActivity.flatMap((byMember, activity) => {
        const share = byMember.reduce((a, b) => a + b) / selection.weight;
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
    const { ofActivity, ofFunction } = weightsByMember(
        selection,
        rows.map((row) => row.id),
    );
    const { members } = selection;
    const { noun, numbers } = run.members;
    const frames = hottestFrames(selection);
    const largest = largestOf(ofFunction, (byMember) => spreadOf(selection, byMember).most);

    /** @typedef {import("../ui/table.js").Column<number>} Column */
    /** @type {(title: string, weight: (byMember: Float64Array) => number) => Column} */
    const figure = (title, weight) => ({
        title,
        kind: "figure",
        cell: (i) => showWeight(selection, weight(ofFunction[i]), largest),
    });
    const figures =
        members.length <= SUMMARY_MEMBER_COLUMNS
            ? members.map((member) =>
                  figure(
                      members.length > 1 ? capitalised(memberName(noun, numbers[member])) : "Self",
                      (it) => it[member],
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
        run.activities.length + members.length > 2 &&
            h("div", {}, activityBars(context, ofActivity)),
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
    const manyFindings = findings.flatMap((it) => it.evidence).length > 1;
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
                h("div", {}, timeOrNothing, manyFindings && aboutCard),
                h("div", {}, findingsCard, !manyFindings && aboutCard),
            ),
        ),
    ];
}
