// The tables of functions, loops and lines.

import { NONE } from "../model/data.js";
import { functionRows, hottestFrames, lineRows, loopRows } from "../model/rows.js";
import { span } from "../ui/dom.js";
import { showCount } from "../ui/format.js";
import { lineKey, loopKey } from "../ui/state.js";
import { sortableTable, weightColumn } from "../ui/table.js";
import { callersLink, emptyNote, functionLink, shareBar, vectorTag } from "../ui/widgets.js";

/** @import { Row } from "../model/rows.js" */
/** @import { Context } from "../ui/state.js" */

/** @typedef {import("../ui/table.js").Column<Row>} Column */
/**
 * A row's function, its place in words, and the place to show in its code.
 * @typedef {object} Where
 * @property {number} fn
 * @property {string} place
 * @property {string} at
 */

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
    const placeOf = (/** @type {Row} */ row) => whereOf(row.id).place;
    /** @param {Row} row */
    const nameCell = (row) => {
        const { fn, at } = whereOf(row.id);
        return span("indent", functionLink(run, fn, { at }), callersLink(fn));
    };
    /** @param {Row} row */
    const bar = (row) => shareBar(selection, row.self, frames[fnOf(row)]);

    const rows = found
        ? allRows.filter((row) => found[fnOf(row)] || placeOf(row).includes(state.search))
        : allRows;
    rows.sort((a, b) => b.total - a.total); // decides among equals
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
    const whereOf = (fn) => ({
        fn,
        place: run.place(run.functions[fn].file, run.functions[fn].line),
        at: "",
    });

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
    /** @param {number} id */
    const whereOf = (id) => ({
        fn: loops[id].fn,
        place: context.run.placeOfLoop(id),
        at: loopKey(id),
    });
    return codeTable(context, rows, whereOf, [
        { title: "Arithmetic", kind: "code", value: (row) => loops[row.id].label, cell },
    ]);
}

/** @param {Context} context */
export function linesView(context) {
    const { lines, data } = context.run;
    /** @param {number} id */
    const whereOf = (id) => ({
        fn: lines.fn[id],
        place: context.run.placeOfLine(id),
        at: lineKey(lines.file[id], lines.number[id]),
    });
    /** @param {Row} row */
    const value = ({ id }) =>
        lines.file[id] === NONE
            ? ""
            : (data.files[lines.file[id]].lines[lines.number[id]] ?? "").trim();

    return codeTable(context, lineRows(context.selection), whereOf, [
        { title: "Source", kind: "code", value },
    ]);
}
