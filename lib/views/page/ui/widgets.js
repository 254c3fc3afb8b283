// Small parts that several views use.

import { NONE } from "../model/data.js";
import { activityColour } from "./colours.js";
import { div, h, span } from "./dom.js";
import { showShare } from "./format.js";
import { VIEW_SETTINGS, addressWith, go, lineKey } from "./state.js";

/** @import { Run } from "../model/run.js" */
/** @import { Selection } from "../model/selection.js" */
/** @import { Attributes, Child, Children } from "./dom.js" */
/** @import { State } from "./state.js" */

/**
 * The address is made again at each use, as views change the state without being drawn again.
 * @param {Partial<State>} changes
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function link(changes, attributes, ...children) {
    /** @param {{currentTarget: HTMLAnchorElement}} event */
    const refresh = (event) => (event.currentTarget.href = addressWith(changes));
    const events = { click: refresh, pointerdown: refresh };
    return h("a", { href: addressWith(changes), ...events, ...attributes }, children);
}

/**
 * The state that chooses a function, and perhaps a line.
 * @param {number} fn
 * @param {number} [file]
 * @param {number} [number]
 */
export function codeState(fn, file = NONE, number = 0) {
    return { fn: fn === NONE ? "" : String(fn), at: lineKey(file, number) };
}

/**
 * A function's name, which leads to its code.
 * @param {Run} run
 * @param {number} fn
 * @param {Partial<State>} [changes]
 */
export function functionLink(run, fn, changes) {
    const { name, short } = run.functions[fn];
    const target = { ...VIEW_SETTINGS, view: "source", ...codeState(fn), ...changes };
    return link(target, { class: "function", title: name }, short);
}

/**
 * Buttons of which one is pressed.
 * @param {State} state
 * @param {keyof State} key
 * @param {Record<string, string>} values by label
 * @param {Partial<State>} [also] what else a press changes
 */
export function choice(state, key, values, also) {
    const buttons = Object.entries(values).map(([label, value]) => {
        const click = () => go({ [key]: value, ...also });
        const pressed = String(state[key] === value);
        return h("button", { click, "aria-pressed": pressed, "data-key": label }, label);
    });
    return h("span", { class: "choice", role: "group" }, buttons);
}

/** @type {(...children: Children) => HTMLElement} */
export const toolbar = (...children) => div("toolbar", ...children);

/** @type {(text: string) => HTMLElement} */
export const hint = (text) => span("hint", text);

/** @type {(text: string) => HTMLElement} */
export const emptyNote = (text) => h("p", { class: "empty" }, text);

/** @type {(text: string) => HTMLElement} */
export const notice = (text) => h("p", { class: "notice" }, text);

/** @type {(colour: string) => HTMLElement} */
export const swatch = (colour) => h("i", { class: "swatch", style: `background:var(--${colour})` });

/** @param {Record<string, string>} labels by colour */
export function legend(labels) {
    const items = Object.entries(labels).map(([it, label]) => h("span", {}, swatch(it), label));
    return span("legend", items);
}

/**
 * A percentage beside a bar of that length.
 * @param {Selection} selection
 * @param {number} weight
 * @param {number} frame whose activity gives the colour
 */
export function shareBar(selection, weight, frame) {
    const share = weight / selection.weight;
    const colour = activityColour(selection.activityOf(frame));
    const bar = h("i", { style: `width:${100 * share}%;background:var(--${colour})` });
    return span("share", h("span", {}, showShare(share)), h("b", {}, bar));
}

/**
 * @param {string} label of a loop or an instruction: "scalar", "128-bit vectors"
 * @param {string} [title]
 */
export function vectorTag(label, title) {
    return label && h("span", { class: label === "scalar" ? "tag scalar" : "tag", title }, label);
}

/** @param {number} fn */
export function callersLink(fn) {
    const target = { ...VIEW_SETTINGS, view: "callers", ...codeState(fn) };
    return link(target, { class: "aside" }, "callers");
}
