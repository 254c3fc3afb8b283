// Everything that the page shows follows from the state, which lives in the address after the "#".

import { NONE } from "../model/data.js";

/** @import { Comparison } from "../model/data.js" */
/** @import { Run } from "../model/run.js" */
/** @import { Selection } from "../model/selection.js" */

const DEFAULT_STATE = {
    view: "",
    run: "", // "before", in a page of two results
    ranks: "",
    threads: "",
    region: "",
    from: "",
    to: "",
    blocked: "",
    internals: "",
    search: "",
    fn: "", // the function whose code or callers are shown
    at: "", // what is chosen in it: a lineKey or a loopKey
    inverted: "",
    zoom: "", // in a flame graph, the functions down to the frame that fills it
    sort: "", // a column, with "-" in front for the reverse of its usual order
    window: "", // the part of the timeline in sight, as FROM-TO
    open: "", // the lanes whose stacks are shown
    colour: "",
};

/** @typedef {typeof DEFAULT_STATE} State */

/** What belongs to one view, and is dropped on leaving it. */
export const VIEW_SETTINGS = { inverted: "", zoom: "", sort: "", colour: "" };

export const NO_FILTERS = { ranks: "", threads: "", region: "", from: "", to: "" };

/** @type {(file: number, number: number) => string} */
export const lineKey = (file, number) => (file === NONE ? "" : `${file}:${number}`);

/** @type {(loop: number) => string} */
export const loopKey = (loop) => (loop === NONE ? "" : `loop:${loop}`);

/** @returns {State} */
export function currentState() {
    return { ...DEFAULT_STATE, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
}

/** @param {Partial<State>} changes */
export function addressWith(changes) {
    const entries = Object.entries({ ...currentState(), ...changes }).filter(([, value]) => value);
    return `#${new URLSearchParams(entries)}`.replaceAll("%2C", ",").replaceAll("%3A", ":");
}

/**
 * Changes the address without a new step for Back, and without drawing the page again.
 * @param {Partial<State>} changes
 */
export function noteState(changes) {
    history.replaceState(null, "", addressWith(changes));
}

/**
 * @param {Partial<State>} changes
 * @param {boolean} [quietly] leaves no step for Back, as when typing
 */
export function go(changes, quietly = false) {
    if (quietly || addressWith(changes) === addressWith({})) noteState(changes);
    else history.pushState(null, "", addressWith(changes));
    dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * What every view is given.
 * @typedef {object} Context
 * @property {State} state
 * @property {Run} run the one in view
 * @property {Selection} selection of that run
 * @property {Selection[]} selections of all runs
 * @property {number | undefined} chosenFunction
 * @property {Comparison | null} comparison
 * @property {AbortSignal} signal fires when the view is replaced
 */
