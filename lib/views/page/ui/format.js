// Numbers as the terminal shows them: see lib/base/figures.h.

/** @import { Selection } from "../model/selection.js" */

/** @param {number} count */
export function showCount(count) {
    return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** @type {(count: number, noun: string) => string} */
export const showCounted = (count, noun) => `${showCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {number} seconds
 * @param {number} [largest] of its column, all of which then get one unit
 */
export function showSeconds(seconds, largest = Math.abs(seconds)) {
    if (largest >= 1000) return `${showCount(seconds)} s`;
    if (largest >= 100) return `${seconds.toFixed(1)} s`;
    if (largest >= 1 || largest <= 0) return `${seconds.toFixed(2)} s`;
    if (largest >= 1e-3) return `${(seconds * 1e3).toFixed(largest >= 0.1 ? 0 : 1)} ms`;
    return `${(seconds * 1e6).toFixed(1)} µs`;
}

/**
 * @param {number} count
 * @param {number} largest of its column
 */
function showEvents(count, largest) {
    const power = Math.min(Math.floor(Math.log10(largest) / 3), 5);
    return largest < 1e7
        ? showCount(count)
        : `${(count / 1000 ** power).toFixed(2)} ${" kMGTP"[power]}`;
}

/** @param {number} share */
export function showShare(share) {
    return share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * (share || 0)).toFixed(1)}%`;
}

/**
 * @param {{inEvents: boolean}} selection
 * @param {number} weight
 * @param {number} [largest] of its column
 */
export function showWeight(selection, weight, largest = Math.abs(weight)) {
    return selection.inEvents
        ? showEvents(weight, largest)
        : showSeconds(weight / 1e9, largest / 1e9);
}

/**
 * "1.57 s (47.2%)"
 * @param {Selection} selection
 * @param {number} weight
 */
export function showPart(selection, weight) {
    return `${showWeight(selection, weight)} (${showShare(weight / selection.weight)})`;
}

/** @type {(selection: {inEvents: boolean}, change: number, largest?: number) => string} */
export const showChange = (selection, change, largest) =>
    (change < 0 ? "−" : "+") + showWeight(selection, Math.abs(change), largest);

/** @type {(text: string) => string} */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {<T>(items: T[], value: (item: T) => number) => number} */
export const largestOf = (items, value) => items.reduce((most, it) => Math.max(most, value(it)), 0);
