// The time axis, and the range selected on it.

import { timeOfX, xOfTime } from "./band.js";
import { paint } from "./colours.js";
import { clamp } from "./dom.js";

/** @import { Selection } from "../model/selection.js" */
/** @import { Scale } from "./band.js" */
/** @import { Surface } from "./surface.js" */

export const AXIS_HEIGHT = 18;
const LEAST_TICK_SPACING = 90;

/**
 * The least of 1, 2, 5, 10, 20... that reaches WANTED.
 * @param {number} wanted
 */
export function roundStep(wanted) {
    const power = 10 ** Math.floor(Math.log10(Math.max(wanted, 1)));
    return power * ([1, 2, 5].find((factor) => factor * power >= wanted) ?? 10);
}

/**
 * Seconds, with the decimals that tell times STEP apart.
 * @param {number} time
 * @param {number} step
 */
export function secondsText(time, step) {
    return (time / 1e6).toFixed(clamp(6 - Math.floor(Math.log10(step)), 0, 6));
}

/**
 * @param {Surface} surface
 * @param {Scale} scale
 * @param {number} left
 * @param {number} top
 */
export function drawAxis(surface, scale, left, top) {
    const step = roundStep(((scale.to - scale.from) * LEAST_TICK_SPACING) / scale.width);

    for (let tick = Math.ceil(scale.from / step); tick * step <= scale.to; tick++) {
        const x = Math.round(left + xOfTime(scale, tick * step));
        surface.fill(paint("rule"), x, top + 3, 1, AXIS_HEIGHT - 3);
        if (x < surface.width - LEAST_TICK_SPACING / 2)
            surface.label(
                `${secondsText(tick * step, step)} s`,
                x,
                top,
                LEAST_TICK_SPACING,
                AXIS_HEIGHT,
                "muted",
            );
    }
}

/**
 * The range between two columns, as the address has it.
 * @param {Scale} scale
 * @param {number[]} columns
 */
export function rangeState(scale, columns) {
    const step = (scale.to - scale.from) / scale.width;
    const times = columns
        .map((x) => timeOfX(scale, clamp(x, 0, scale.width)))
        .sort((a, b) => a - b);
    const [from, to] = times.map((time) => secondsText(time, step));
    return from === to ? {} : { from, to };
}

/**
 * Fades a rectangle that is not selected.
 * @type {(surface: Surface, x: number, y: number, width: number, height: number) => void}
 */
export function veil(surface, x, y, width, height) {
    surface.pen.globalAlpha = 0.72;
    surface.fill(paint("paper"), x, y, width, height);
    surface.pen.globalAlpha = 1;
}

/**
 * Shows the range being dragged out, or else the selected one.
 * @param {Surface} surface
 * @param {Scale} scale
 * @param {number} left
 * @param {Selection} selection
 */
export function drawRange(surface, scale, left, selection) {
    const { drag, top, height } = surface;
    const dragged = drag && drag.from.x >= left && [drag.from.x - left, drag.to.x - left];
    if (!dragged && !selection.timed) return;

    const edges = dragged || [selection.from, selection.to].map((time) => xOfTime(scale, time));
    const [start, end] = edges
        .map((x) => clamp(Math.round(x), 0, scale.width))
        .sort((a, b) => a - b);
    veil(surface, left, top, start, height);
    veil(surface, left + end, top, scale.width - end, height);
    for (const x of [start, end])
        if (x > 0 && x < scale.width) surface.fill(paint("ink"), left + x, top, 1, height);
}
