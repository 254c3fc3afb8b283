// The tables of functions, loops and lines.

import { NONE } from "../model/data.js";
import { functionRows, hottestFrames, lineRows, loopRows } from "../model/rows.js";
import { activityColour } from "../ui/colours.js";
import { h } from "../ui/dom.js";
import { showCount } from "../ui/format.js";
import { sortableTable, weightColumn } from "../ui/table.js";
import {
    callersLink,
    codeState,
    emptyNote,
    functionLink,
    shareBar,
    vectorTag,
} from "../ui/widgets.js";

/** @typedef {import("../ui/state.js").Context} Context */
/** @typedef {import("../model/rows.js").Row} Row */
/** @typedef {import("../ui/table.js").Column<Row>} Column */
/** @typedef {{fn: number, file: number, first: number, last?: number}} Where */

/**
 * @param {Context} context
 * @param {Row[]} allRows
 * @param {(id: number) => Where} whereOf
 * @param {Column[]} moreColumns
 */
function codeTable({ state, run, selection }, allRows, whereOf, moreColumns) {
    const found = state.search && run.matching(state.search);
    const frames = hottestFrames(selection);
    const fnOf = (/** @type {Row} */ row) => whereOf(row.id).fn;
    /** @param {Row} row */
    const placeOf = (row) => {
        const { file, first, last } = whereOf(row.id);
        return run.place(file, first, last);
    };
    /** @param {Row} row */
    const nameCell = (row) => {
        const { fn, file, first } = whereOf(row.id);
        const line = state.view === "functions" ? {} : codeState(fn, file, first);
        return h("span", { class: "indent" }, functionLink(run, fn, line), callersLink(fn));
    };
    /** @param {Row} row */
    const bar = (row) =>
        shareBar(
            row.self / selection.weight,
            activityColour(selection.activityOf(frames[fnOf(row)])),
        );

    const rows = found
        ? allRows.filter((row) => found[fnOf(row)] || placeOf(row).includes(state.search))
        : allRows;
    /** @type {Column[]} */
    const columns = [
        { title: "Share", kind: "bar", value: (row) => row.self, cell: bar },
        weightColumn("Self", selection, rows, (row) => row.self),
        weightColumn("Total", selection, rows, (row) => row.total),
        {
            title: "Samples",
            kind: "figure",
            value: (row) => row.selfHits,
            cell: (row) => showCount(row.selfHits),
        },
        {
            title: "Function",
            kind: "name",
            value: (row) => run.functions[fnOf(row)].short,
            cell: nameCell,
        },
        { title: "Where", kind: "text", value: placeOf },
        ...moreColumns,
    ];
    if (!rows.length) return [emptyNote(`No function or file matches “${state.search}”.`)];
    return [sortableTable(state, columns, rows, "Self")];
}

/** @param {Context} context */
export function functionsView(context) {
    const { run, selection } = context;
    /** @param {number} fn */
    const whereOf = (fn) => ({ fn, file: run.functions[fn].file, first: run.functions[fn].line });

    return codeTable(context, functionRows(selection), whereOf, [
        { title: "Module", kind: "text", value: (row) => run.moduleName(row.id) },
    ]);
}

/** @param {Context} context */
export function loopsView(context) {
    const { loops } = context.run.data;
    const rows = loopRows(context.selection);
    /** @param {Row} row */
    const cell = (row) => [vectorTag(loops[row.id].label), " ", loops[row.id].mnemonics];

    if (!rows.length)
        return [emptyNote("None of these samples lies in a loop whose code is known.")];
    return codeTable(context, rows, (id) => loops[id], [
        { title: "Arithmetic", kind: "code", value: (row) => loops[row.id].label, cell },
    ]);
}

/** @param {Context} context */
export function linesView(context) {
    const { lines, data } = context.run;
    /** @param {number} id */
    const whereOf = (id) => ({ fn: lines.fn[id], file: lines.file[id], first: lines.number[id] });
    /** @param {Row} row */
    const value = ({ id }) =>
        lines.file[id] === NONE
            ? ""
            : (data.files[lines.file[id]].lines[lines.number[id]] ?? "").trim();

    return codeTable(context, lineRows(context.selection), whereOf, [
        { title: "Source", kind: "code", value },
    ]);
}
