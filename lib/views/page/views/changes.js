// Before and after: a table of changes, and the differential flame graph.

import { AFTER, BEFORE, Differ } from "../model/changes.js";
import { divergingPaint, paint } from "../ui/colours.js";
import { h } from "../ui/dom.js";
import { flameGraph } from "../ui/flame.js";
import { largestOf, showChange, showSeconds, showWeight } from "../ui/format.js";
import { go } from "../ui/state.js";
import { sortableTable, weightColumn } from "../ui/table.js";
import { choice, codeState, functionLink, hint, legend, toolbar } from "../ui/widgets.js";
import { codeDock } from "./code.js";

/** @import { Change } from "../model/changes.js" */
/** @import { Context } from "../ui/state.js" */
/** @import { Column } from "../ui/table.js" */

/** @type {(side: number) => {run: string}} */
const sideState = (side) => ({ run: side === BEFORE ? "before" : "" });

/**
 * @param {Differ} differ
 * @param {Change} change
 */
function verdictOn(differ, change) {
    const [before, after] = change.weights;
    if (!differ.isSignificant(change))
        return `within noise (±${showWeight(differ.selections[AFTER], differ.noiseOf(change))})`;
    if (!before || !after) return before ? "gone" : "new";
    const factor = Math.max(before, after) / Math.min(before, after);
    return `${factor.toFixed(factor < 1.5 ? 2 : 1)}× ${after < before ? "less" : "more"}`;
}

/**
 * @param {Context} context
 * @param {Differ} differ
 */
function changesTable({ state, selection }, differ) {
    const wanted = state.search.toLowerCase();
    const rows = differ
        .byFunction()
        .filter((it) => differ.functionOf(it)?.name.toLowerCase().includes(wanted));
    const largest = largestOf(rows, (row) => Math.max(...row.weights));
    /** @param {Change} row */
    const verdict = (row) => {
        const direction = !differ.isSignificant(row) ? "hint" : row.change < 0 ? "less" : "greater";
        return h("span", { class: direction }, verdictOn(differ, row));
    };
    /** @param {Change} row */
    const name = ({ side, functions }) =>
        functionLink(differ.selections[side].run, functions[side], sideState(side));

    /** @type {Column<Change>[]} */
    const columns = [
        weightColumn("Before", selection, rows, (row) => row.weights[BEFORE], largest),
        weightColumn("After", selection, rows, (row) => row.weights[AFTER], largest),
        {
            title: "Change",
            kind: "figure",
            value: (row) => Math.abs(row.change),
            cell: (row) => showChange(selection, row.change, largest),
        },
        {
            title: "Function",
            kind: "name",
            value: (row) => differ.functionOf(row)?.short ?? "",
            cell: name,
        },
        {
            title: "Self time is",
            kind: "words",
            value: (row) => Math.abs(row.change) / differ.noiseOf(row),
            cell: verdict,
        },
    ];
    return sortableTable(state, columns, rows, "Change");
}

/**
 * @param {Context} context
 * @param {Differ} differ
 */
function changesGraph(context, differ) {
    const { state, selection } = context;
    const side = state.run === "before" ? BEFORE : AFTER;
    const found = state.search ? selection.run.matching(state.search) : undefined;
    /** @type {(change: Change) => string} */
    const fromTo = ({ weights }) =>
        weights.map((it) => showWeight(selection, it, Math.max(...weights))).join(" → ");

    return flameGraph(context, {
        root: differ.root(Boolean(state.inverted)),
        children: (node) =>
            differ.childrenOf(node).sort((a, b) => b.weights[side] - a.weights[side]),
        id: (node) => node.functions[side],
        weight: (node) => node.weights[side],
        label: (node) => `${differ.functionOf(node)?.short ?? "all"}  ${fromTo(node)}`,
        fill: (node) => {
            if (found?.[node.functions[side]]) return paint("found");
            if (!differ.isSignificant(node)) return paint("faint");
            const part = node.change / Math.max(...node.weights);
            return divergingPaint(Math.sign(part) * (0.3 + 0.7 * Math.abs(part)));
        },
        tip: (node) => ({
            title: differ.functionOf(node)?.name ?? "Everything selected",
            lines: [
                fromTo(node),
                `${showChange(selection, node.change)}, ${verdictOn(differ, node)}`,
            ],
        }),
        choose: (node, zoom) => go({ zoom, ...codeState(node.functions[side]) }),
    });
}

/** @param {Context} context */
export function changesView(context) {
    const { state, selections, comparison } = context;
    if (!comparison) return [];

    const differ = new Differ(selections, comparison);
    const elapsed = selections.map(({ run }) => showSeconds((run.data.to - run.data.from) / 1e6));
    const tools = toolbar(
        choice(state, "inverted", { "Top down": "", Inverted: "1" }, { zoom: "" }),
        h("strong", {}, `${elapsed.join(" → ")} elapsed`),
        hint(`Widths are those of the run chosen at the top: ${state.run || "after"}.`),
        legend({ less: "less time", faint: "within noise", more: "more time" }),
    );
    return [
        tools,
        changesGraph(context, differ),
        codeDock(context) ?? changesTable(context, differ),
    ];
}
