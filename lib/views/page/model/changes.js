// What differs between two runs. See lib/analysis/diff.h.

import { NONE } from "./data.js";
import { functionRows } from "./rows.js";
import { wholeTree } from "./tree.js";

/** @import { Comparison, Fn } from "./data.js" */
/** @import { Selection } from "./selection.js" */
/** @import { CallNode } from "./tree.js" */

export const [BEFORE, AFTER] = [0, 1];

/** The functions of one key in both runs. Its arrays are by side. */
export class Change {
    weights = [0, 0];
    hits = [0, 0];
    functions = [NONE, NONE];
    /** @type {CallNode[][]} In a tree, the nodes that it stands for. */
    nodes = [[], []];

    /**
     * @param {number} side
     * @param {number} fn
     * @param {number} weight
     * @param {number} hits
     */
    add(side, fn, weight, hits) {
        if (this.functions[side] === NONE || weight > this.weights[side]) this.functions[side] = fn;
        this.weights[side] += weight;
        this.hits[side] += hits;
    }

    get change() {
        return this.weights[AFTER] - this.weights[BEFORE];
    }

    /** The later of the runs that have the function. */
    get side() {
        return this.functions[AFTER] === NONE ? BEFORE : AFTER;
    }
}

/**
 * As in lib/analysis/diff.c: a part of a whole that the CPU clock gives is the more certain the
 * larger it is.
 * @param {Selection} selection
 * @param {number} weight
 * @param {number} hits
 */
function varianceOf(selection, weight, hits) {
    const period = Math.max(
        weight / hits || 0,
        selection.wholeWeight / selection.hits || 0,
        selection.run.data.period,
    );
    const isExact = !selection.narrowed && !selection.inEvents && !selection.blocked;
    const rest = isExact ? 1 - (weight / selection.wholeWeight || 0) : 1;
    return period * (weight * Math.max(rest, 0) + period);
}

export class Differ {
    /**
     * @param {Selection[]} selections by side
     * @param {Comparison} comparison
     */
    constructor(selections, comparison) {
        this.selections = selections;
        this.comparison = comparison;
    }

    /**
     * @param {Map<string, Change>} changes
     * @param {number} side
     * @param {number} fn
     */
    #changeFor(changes, side, fn) {
        const { name, key = name } = this.selections[side].run.functions[fn];
        const change = changes.get(key) ?? new Change();
        changes.set(key, change);
        return change;
    }

    /**
     * @param {Change} change
     * @returns {Fn | undefined} undefined for a root
     */
    functionOf({ side, functions }) {
        return this.selections[side].run.functions[functions[side]];
    }

    /** Of self time. */
    byFunction() {
        /** @type {Map<string, Change>} */
        const changes = new Map();
        this.selections.forEach((selection, side) => {
            for (const { id, self, selfHits } of functionRows(selection))
                if (self) this.#changeFor(changes, side, id).add(side, id, self, selfHits);
        });
        return [...changes.values()];
    }

    /** @param {boolean} upwards */
    root(upwards) {
        const root = new Change();
        this.selections.forEach((selection, side) => {
            root.add(side, NONE, selection.weight, selection.hits);
            root.nodes[side].push(wholeTree(selection, upwards));
        });
        return root;
    }

    /** @param {Change} parent */
    childrenOf(parent) {
        /** @type {Map<string, Change>} */
        const changes = new Map();
        parent.nodes.forEach((nodes, side) => {
            for (const child of nodes.flatMap((node) => node.children)) {
                const change = this.#changeFor(changes, side, child.fn);
                change.add(side, child.fn, child.weight, child.hits);
                change.nodes[side].push(child);
            }
        });
        return [...changes.values()];
    }

    /**
     * How large a change chance can explain.
     * @param {Change} change
     */
    noiseOf(change) {
        const { weights, hits } = change;
        // Waiting is the difference between others' work, and varies as much as all of that.
        const varying = this.functionOf(change)?.folded
            ? this.selections.map((it) => it.wholeWeight)
            : weights;
        const { sigmas, variation } = this.comparison;
        const [before, after] = this.selections.map((selection, side) =>
            varianceOf(selection, weights[side], hits[side]),
        );
        return sigmas * Math.sqrt(before + after) + variation * Math.min(...varying);
    }

    /** @param {Change} change */
    isSignificant(change) {
        return Math.abs(change.change) > this.noiseOf(change);
    }
}
