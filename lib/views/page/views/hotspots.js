// Where the time goes, in the summary: by activity and by function, for each rank or thread.

import { memberName } from "../model/members.js";
import { functionRows, hottest, hottestFrames, spreadOf, weightsByMember } from "../model/rows.js";
import { ACTIVITY } from "../model/run.js";
import { activityColour } from "../ui/colours.js";
import { div, h } from "../ui/dom.js";
import { capitalised, largestOf, showShare, showWeight } from "../ui/format.js";
import { plainTable, tableRow } from "../ui/table.js";
import { functionLink, legend, link, shareBar } from "../ui/widgets.js";

/** @import { Row } from "../model/rows.js" */
/** @import { Selection } from "../model/selection.js" */

/** @typedef {import("../ui/table.js").Column<Row & {byMember: Float64Array}>} Column */

const HOTSPOTS = 10;
const MOST_MEMBER_BARS = 8;
const MOST_MEMBER_COLUMNS = 4;
const LEAST_LABELLED_PART = 0.12;

/**
 * All members, or those that work most, middling and least; each with a remark.
 * @param {Selection} selection
 * @param {Float64Array} work by member
 */
function membersWithBars({ members }, work) {
    if (members.length <= MOST_MEMBER_BARS)
        return members.map((member) => ({ member, remark: "" }));
    const byWork = members.toSorted((a, b) => work[b] - work[a]);
    return [
        { member: byWork[0], remark: ", most work" },
        { member: byWork[byWork.length >> 1], remark: ", median" },
        { member: byWork[byWork.length - 1], remark: ", least work" },
    ];
}

/**
 * @param {Selection} selection
 * @param {number[]} weights by activity
 * @param {number} full the weight that fills the bar
 */
function stackedBar(selection, weights, full) {
    const parts = weights.map((weight, activity) => {
        const text = showWeight(selection, weight, full);
        const title = `${selection.run.data.activities[activity]} ${text}`;
        const colour = `var(--${activityColour(activity)})`;
        const style = `width:${(100 * weight) / full}%;background:${colour}`;
        return (
            weight > 0 && h("span", { style, title }, weight > LEAST_LABELLED_PART * full && text)
        );
    });
    return div("stacked", parts);
}

/**
 * @param {Selection} selection
 * @param {Float64Array[]} ofActivity
 */
function activityBars(selection, ofActivity) {
    const { noun, filter, numbers } = selection.run.members;
    const shown = membersWithBars(selection, ofActivity[ACTIVITY.work]);
    const weightsOf = (/** @type {number} */ member) => ofActivity.map((it) => it[member]);
    const full = largestOf(shown, ({ member }) => weightsOf(member).reduce((a, b) => a + b));

    const cells = shown.flatMap(({ member, remark }) => [
        link({ [filter]: String(numbers[member]) }, {}, memberName(noun, numbers[member]), remark),
        stackedBar(selection, weightsOf(member), full),
    ]);
    return div("bars", cells);
}

/**
 * @param {Selection} selection
 * @param {Float64Array[]} ofActivity
 */
function activityShares(selection, ofActivity) {
    const entries = ofActivity.flatMap((byMember, activity) => {
        const share = byMember.reduce((a, b) => a + b) / selection.weight;
        const label = `${selection.run.data.activities[activity]} ${showShare(share)}`;
        return share ? [[activityColour(activity), label]] : [];
    });
    return legend(Object.fromEntries(entries));
}

/**
 * A column for each member, or for their spread.
 * @param {Selection} selection
 * @param {number} largest
 */
function memberColumns(selection, largest) {
    const { members } = selection;
    const { noun, numbers } = selection.run.members;
    /** @type {(title: string, weight: (byMember: Float64Array) => number) => Column} */
    const column = (title, weight) => ({
        title: capitalised(title),
        kind: "figure",
        cell: (row) => showWeight(selection, weight(row.byMember), largest),
    });

    if (members.length === 1) return [column("self", (it) => it[members[0]])];
    if (members.length <= MOST_MEMBER_COLUMNS)
        return members.map((member) =>
            column(memberName(noun, numbers[member]), (it) => it[member]),
        );
    const spread = /** @type {const} */ (["least", "mean", "most"]);
    return spread.map((key) => column(key, (it) => spreadOf(selection, it)[key]));
}

/** @param {Selection} selection */
export function hotspots(selection) {
    const { run } = selection;
    const rows = hottest(functionRows(selection), HOTSPOTS);
    const functions = rows.map((row) => row.id);
    const { ofActivity, ofFunction } = weightsByMember(selection, functions);
    const largest = largestOf(ofFunction, (byMember) => spreadOf(selection, byMember).most);
    const frames = hottestFrames(selection);

    /** @type {Column[]} */
    const columns = [
        {
            title: "Share",
            kind: "bar",
            cell: (row) => shareBar(selection, row.self, frames[row.id]),
        },
        ...memberColumns(selection, largest),
        { title: "Function", kind: "name", cell: (row) => functionLink(run, row.id) },
    ];
    const lines = rows.map((row, i) => tableRow(columns, { ...row, byMember: ofFunction[i] }));
    const table = plainTable(columns, h("tbody", {}, lines));
    if (run.activities.length === 1 && selection.members.length === 1) return [table];
    return [activityBars(selection, ofActivity), activityShares(selection, ofActivity), table];
}
