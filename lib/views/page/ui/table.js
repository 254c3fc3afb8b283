// A table that sorts by any column.

import { div, h, replaceKeepingPlace } from "./dom.js";
import { largestOf, showCount, showWeight } from "./format.js";
import { go } from "./state.js";

/** @import { Selection } from "../model/selection.js" */
/** @import { Child } from "./dom.js" */
/** @import { State } from "./state.js" */

const FIRST_ROWS = 60;
const MORE_ROWS = 500;

/**
 * Numbers sort with the largest first, and text from A to Z.
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {"figure" | "bar" | "name" | "text" | "words" | "code"} kind decides its width and
 *     alignment
 * @property {(row: Row) => number | string} [value] to sort by, and to show if there is no cell
 * @property {(row: Row) => Child | Child[]} [cell]
 */

/**
 * @template Row
 * @param {string} title
 * @param {Selection} selection
 * @param {Row[]} rows
 * @param {(row: Row) => number} value
 * @param {number} [largest] decides the unit
 * @returns {Column<Row>}
 */
export function weightColumn(title, selection, rows, value, largest = largestOf(rows, value)) {
    return {
        title,
        kind: "figure",
        value,
        cell: (row) => showWeight(selection, value(row), largest),
    };
}

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row} row
 */
export function tableRow(columns, row) {
    const cells = columns.map(({ kind, value, cell = value }) =>
        h("td", { class: kind }, cell?.(row)),
    );
    return h("tr", {}, cells);
}

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {HTMLElement} body
 * @param {(column: Column<Row>) => HTMLElement} [heading]
 */
export function plainTable(columns, body, heading = (it) => h("th", { class: it.kind }, it.title)) {
    return h("table", { class: "rows" }, h("thead", {}, h("tr", {}, columns.map(heading))), body);
}

/**
 * @template Row
 * @param {Row[]} rows
 * @param {Column<Row>} column
 * @param {boolean} reversed
 */
function sortedRows(rows, column, reversed) {
    const keyed = rows.map((row) => ({ row, key: column.value?.(row) ?? 0 }));
    const order = (typeof keyed[0]?.key === "string") === reversed ? -1 : 1;
    keyed.sort((a, b) => (a.key < b.key ? -order : a.key > b.key ? order : 0));
    return { rows: keyed.map(({ row }) => row), ascending: order > 0 };
}

/**
 * @template Row
 * @param {State} state
 * @param {Column<Row>[]} columns
 * @param {Row[]} unsorted
 * @param {string} usual the title of the column to sort by, unless the user chose one
 */
export function sortableTable(state, columns, unsorted, usual) {
    const reversed = state.sort.startsWith("-");
    const titled = (/** @type {string} */ title) => columns.find((it) => it.title === title);
    const chosen = titled(state.sort.replace(/^-/, "")) ?? titled(usual) ?? columns[0];
    const { rows, ascending } = sortedRows(unsorted, chosen, reversed);

    /** @param {Column<Row>} column */
    const heading = (column) => {
        const { title, kind } = column;
        const click = () => go({ sort: column === chosen && !reversed ? `-${title}` : title });
        const order = column === chosen && (ascending ? "ascending" : "descending");
        const button = h("button", { click, "data-key": `sort ${title}` }, title);
        return h("th", { class: kind, "aria-sort": order }, button);
    };
    const body = h("tbody");
    const footer = h("div", { class: "more" });
    /** @param {number} count */
    const showMore = (count) => {
        const shown = body.rows.length;
        body.append(...rows.slice(shown, shown + count).map((row) => tableRow(columns, row)));
        const left = rows.length - body.rows.length;
        const attributes = { click: () => showMore(MORE_ROWS), "data-key": "more" };
        const label = `Show more (${showCount(left)} left)`;
        replaceKeepingPlace(footer, left > 0 && h("button", attributes, label));
    };

    showMore(FIRST_ROWS);
    return div("scroll grow", plainTable(columns, body, heading), footer);
}
