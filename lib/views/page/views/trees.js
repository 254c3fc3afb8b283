// Call trees as tables that fold: the whole run, and the callers and callees of one function.

import { functionRows, hottest } from "../model/rows.js";
import { treeAround, wholeTree } from "../model/tree.js";
import { h, replaceKeepingPlace } from "../ui/dom.js";
import { showCount, showWeight } from "../ui/format.js";
import { plainTable, tableRow } from "../ui/table.js";
import { callersLink, choice, functionLink, hint, shareBar, toolbar } from "../ui/widgets.js";
import { functionHeading } from "./code.js";

/** @import { CallNode } from "../model/tree.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Context } from "../ui/state.js" */

/**
 * @typedef {object} TreeRow
 * @property {CallNode} node
 * @property {string} path
 * @property {number} depth
 * @property {boolean} open
 * @property {number} [left]
 */

const CHILDREN_AT_ONCE = 30;
const ROWS_OPENED_UNASKED = 80;
const SHARE_OPENED_UNASKED = 0.1;

/** @type {Map<string, number>} By a node's path: how many children the user asked to see. */
const childrenAsked = new Map();

/**
 * A row with `left` stands for that many more children of its node.
 * @param {CallNode} root
 * @param {string} name of the tree
 * @param {number} depthOpened how deep the heavy nodes are open unasked
 */
function treeRows(root, name, depthOpened) {
    /** @type {TreeRow[]} */
    const rows = [];
    /** @type {TreeRow[]} */
    const waiting = [{ node: root, path: name, depth: -1, open: false }];

    for (let row; (row = waiting.pop());) {
        const { node, path, depth } = row;
        if (depth >= 0) rows.push(row);
        if (row.left) continue;
        const heavy = node.weight >= SHARE_OPENED_UNASKED * root.weight;
        const unasked = heavy && depth < depthOpened && rows.length < ROWS_OPENED_UNASKED;
        const count = childrenAsked.get(path) ?? (unasked ? CHILDREN_AT_ONCE : 0);
        row.open = count > 0;
        if (!count) continue;
        const below = { depth: depth + 1, open: false };
        const left = node.children.length - count;
        if (left > 0) waiting.push({ ...below, node, path, left });
        for (const child of node.children.slice(0, count).reverse())
            waiting.push({ ...below, node: child, path: `${path}.${child.fn}` });
    }
    return rows;
}

/**
 * @param {Context} context
 * @param {TreeRow} row
 * @param {Uint8Array | undefined} found
 * @param {() => void} redraw
 */
function treeNameCell({ run }, { node, path, depth, open, left }, found, redraw) {
    /** @param {number} count */
    const show = (count) => () => {
        childrenAsked.set(path, count);
        redraw();
    };
    const indent = { class: "indent", style: `--depth:${depth}` };
    if (left) {
        const click = show(node.children.length - left + 10 * CHILDREN_AT_ONCE);
        return h("span", indent, h("button", { click }, `${showCount(left)} more`));
    }
    const toggle = h("button", {
        class: "toggle",
        click: show(open ? 0 : CHILDREN_AT_ONCE),
        disabled: !node.children.length,
        "aria-expanded": String(open),
        "aria-label": `Fold or unfold ${run.functions[node.fn].short}`,
        "data-key": path,
    });
    const name = h(found?.[node.fn] ? "mark" : "span", {}, functionLink(run, node.fn));
    return h("span", indent, toggle, name, callersLink(node.fn));
}

/**
 * @param {Context} context
 * @param {CallNode} root
 * @param {string} name
 * @param {number} depthOpened
 */
function treeTable(context, root, name, depthOpened) {
    const { state, run, selection } = context;
    const found = state.search ? run.matching(state.search) : undefined;
    const body = h("tbody");
    /** @type {(title: string, kind: Column["kind"], cell: (node: CallNode) => Child) => Column} */
    const column = (title, kind, cell) => ({
        title,
        kind,
        cell: (it) => !it.left && cell(it.node),
    });
    /** @type {(weight: number) => string} */
    const show = (weight) => (weight ? showWeight(selection, weight, root.weight) : "");

    /** @typedef {import("../ui/table.js").Column<TreeRow>} Column */
    /** @type {Column[]} */
    const columns = [
        column("Share", "bar", (node) => shareBar(selection, node.weight, node.frames[0])),
        column("Total", "figure", (node) => show(node.weight)),
        ...(root.tree.upwards ? [] : [column("Self", "figure", (node) => show(node.self))]),
        { title: name, kind: "name", cell: (row) => treeNameCell(context, row, found, redraw) },
        column("Module", "text", (node) => run.moduleName(node.fn)),
    ];
    const redraw = () => {
        const rows = treeRows(root, `${state.run} ${name} ${root.fn}`, depthOpened);
        replaceKeepingPlace(body, ...rows.map((row) => tableRow(columns, row)));
    };

    redraw();
    return h("div", { class: "scroll grow", "data-key": name }, plainTable(columns, body));
}

/** @param {Context} context */
export function treeView(context) {
    const { state, selection } = context;
    const upwards = Boolean(state.inverted);
    const root = wholeTree(selection, upwards);
    const help = upwards
        ? "Functions by their own time, each above its callers."
        : "Each function above those that it calls.";

    return [
        toolbar(choice(state, "inverted", { "Top down": "", "Bottom up": "1" }), hint(help)),
        upwards
            ? treeTable(context, root, "Function, then callers", 1)
            : treeTable(context, root, "Function", Infinity),
    ];
}

/** @param {Context} context */
export function callersView(context) {
    const { run, selection } = context;
    const fn = context.chosenFunction ?? hottest(functionRows(selection), 1)[0].id;

    return [
        toolbar(functionHeading(context, fn, functionLink(run, fn))),
        treeTable(context, treeAround(selection, fn, true), "Callers", 0),
        treeTable(context, treeAround(selection, fn, false), "Callees", 0),
    ];
}
