// Call trees by function. A node finds its children when asked, so a view pays for what it shows.

import { NONE } from "./data.js";
import { ROOT_FRAME } from "./frames.js";

/** @import { Selection } from "./selection.js" */

export class CallNode {
    weight = 0;
    hits = 0;
    /** Going down, the weight that is in no callee. */
    self = 0;
    /** @type {number[]} The frames that this node stands for. */
    frames = [];
    /** @type {number[]} Going up, the frame that each of those was reached from. */
    origins = [];
    /** @type {CallNode[] | undefined} */
    #children;

    /**
     * @param {CallTree} tree
     * @param {number} fn NONE in the root of a whole run
     */
    constructor(tree, fn) {
        this.tree = tree;
        this.fn = fn;
    }

    /** The heaviest first. */
    get children() {
        return (this.#children ??= this.tree.childrenOf(this));
    }
}

class CallTree {
    /**
     * @param {Selection} selection
     * @param {boolean} upwards
     * @param {boolean} whole of the whole run, rather than around one function
     */
    constructor(selection, upwards, whole) {
        const ofSelf = whole && upwards;
        this.frames = selection.run.frames;
        this.links = whole ? selection.run.calls().links : this.frames.links;
        this.sums = whole ? selection.callSums() : selection.sums();
        this.upwards = upwards;
        this.weights = ofSelf ? this.sums.self : this.sums.total;
        this.hits = ofSelf ? this.sums.selfHits : this.sums.totalHits;
        /** By function: its place among the children being gathered. */
        this.places = new Int32Array(selection.run.functions.length).fill(NONE);
    }

    /**
     * @param {CallNode} node
     * @param {number} frame
     * @param {number} origin
     */
    add(node, frame, origin) {
        node.frames.push(frame);
        node.weight += this.weights[origin];
        node.hits += this.hits[origin];
        if (this.upwards) node.origins.push(origin);
        else node.self += this.sums.self[frame];
    }

    /** @param {CallNode} node */
    childrenOf(node) {
        const { fn } = this.frames;
        const { parent, firstChild, nextSibling } = this.links;
        /** @type {CallNode[]} */
        const children = [];
        /** @type {(frame: number, origin: number) => void} */
        const gather = (frame, origin) => {
            if (frame === ROOT_FRAME || !this.weights[origin]) return;
            if (this.places[fn[frame]] === NONE)
                this.places[fn[frame]] = children.push(new CallNode(this, fn[frame])) - 1;
            this.add(children[this.places[fn[frame]]], frame, origin);
        };

        if (!this.upwards) {
            for (const frame of node.frames)
                for (let at = firstChild[frame]; at !== NONE; at = nextSibling[at]) gather(at, at);
        } else if (node.fn === NONE) {
            for (let frame = 0; frame < this.frames.count; frame++) gather(frame, frame);
        } else {
            node.frames.forEach((frame, i) => gather(parent[frame], node.origins[i]));
        }
        for (const child of children) this.places[child.fn] = NONE;
        return children.sort((a, b) => b.weight - a.weight);
    }
}

/**
 * The whole run: from the outermost functions down, or from the innermost ones up.
 * @param {Selection} selection
 * @param {boolean} upwards
 */
export function wholeTree(selection, upwards) {
    const root = new CallNode(new CallTree(selection, upwards, true), NONE);
    root.frames.push(ROOT_FRAME);
    root.weight = selection.weight;
    root.hits = selection.hits;
    return root;
}

/**
 * The callers of a function, or its callees.
 * @param {Selection} selection
 * @param {number} fn
 * @param {boolean} upwards
 */
export function treeAround(selection, fn, upwards) {
    const root = new CallNode(new CallTree(selection, upwards, false), fn);
    selection.run.outermostFunctions().forEach((key, frame) => {
        if (key === fn) root.tree.add(root, frame, frame);
    });
    return root;
}
