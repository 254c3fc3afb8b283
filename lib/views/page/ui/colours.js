// Colours for canvases. The style sheet defines them, for light and for dark; they stay apart under
// the common kinds of colour blindness.

import { ACTIVITY, lazily } from "../model/run.js";

/** @import { Run } from "../model/run.js" */

/** @typedef {[red: number, green: number, blue: number]} Rgb */

export const REGION_COLOURS = 6;
const DIVERGING_STEPS = 40;

/** @type {Map<string, Rgb>} */
const knownColours = new Map();
/** @type {string[]} */
const divergingPaints = [];

/** Call this when the theme has changed. */
export function forgetColours() {
    knownColours.clear();
    divergingPaints.length = 0;
}

/** @param {string} name of a variable of the style sheet, which holds #rrggbb */
export function rgbOf(name) {
    let rgb = knownColours.get(name);
    if (!rgb) {
        const hex = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
        const value = parseInt(hex.trim().slice(1), 16);
        knownColours.set(name, (rgb = [value >> 16, (value >> 8) & 255, value & 255]));
    }
    return rgb;
}

/**
 * The colour FROM, moved by PART towards TO.
 * @param {string} from
 * @param {string} [to]
 * @param {number} [part]
 */
export function paint(from, to = from, part = 0) {
    const [a, b] = [rgbOf(from), rgbOf(to)];
    /** @type {(channel: number) => number} */
    const mixed = (channel) => Math.round(a[channel] + (b[channel] - a[channel]) * part);
    return `rgb(${mixed(0)} ${mixed(1)} ${mixed(2)})`;
}

/** @type {(activity: number) => string} */
export const activityColour = (activity) => `activity-${activity}`;

/**
 * For a legend.
 * @param {Run} run
 * @param {number[]} activities
 */
export function activityLabels(run, activities) {
    return Object.fromEntries(
        activities.map((it) => [activityColour(it), run.data.activities[it]]),
    );
}

/** @type {(region: number) => string} */
export const regionColour = (region) =>
    region < 0 ? "faint" : `region-${region % REGION_COLOURS}`;

/**
 * For a value from -1 to 1: blue below zero, orange above. Small values get more than their due, as
 * the eye would miss them.
 * @param {number} value
 */
export function divergingPaint(value) {
    const step = Math.round(Math.min(1, Math.abs(value)) ** 0.7 * DIVERGING_STEPS);
    const end = value < 0 ? "less" : "more";
    const key = value < 0 ? -step : step;
    return (divergingPaints[key + DIVERGING_STEPS] ??= paint(
        "neutral",
        end,
        step / DIVERGING_STEPS,
    ));
}

/**
 * Returns the paint of a frame: by activity, with the program's own work set off from that of
 * libraries, and in a shade of its function's own so that neighbours differ.
 * @param {Run} run
 * @returns {(frame: number) => string}
 */
export function framePainter(run) {
    const { frames, functions, data } = run;
    const shades = (/** @type {string} */ colour) =>
        lazily(() => [0.1, 0.2, 0.3, 0.4].map((part) => paint(colour, "paper", part)));
    const ofActivity = data.activities.map((_, activity) => shades(activityColour(activity)));
    const ofLibrary = shades("library");

    return (frame) => {
        const fn = frames.fn[frame];
        const activity = frames.activity[frame];
        const inLibrary = activity === ACTIVITY.work && !data.modules[functions[fn].module]?.own;
        return (inLibrary ? ofLibrary : ofActivity[activity])()[Math.imul(fn, 0x9e3779b1) >>> 30];
    };
}
