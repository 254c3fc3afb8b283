// Small parts that several views use.

import { NONE } from "../model/data.js";
import { h } from "./dom.js";
import { showShare } from "./format.js";
import { VIEW_SETTINGS, addressWith, go } from "./state.js";

/** @typedef {import("./state.js").State} State */
/** @typedef {import("../model/run.js").Run} Run */
/** @typedef {import("./dom.js").Child} Child */

/**
 * The address is made again at each use, as views change the state without being drawn again.
 * @param {Partial<State>} changes
 * @param {import("./dom.js").Attributes} attributes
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
    return { fn: fn === NONE ? "" : String(fn), at: file === NONE ? "" : `${file}:${number}` };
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

/** @type {(...children: (Child | Child[])[]) => HTMLElement} */
export const toolbar = (...children) => h("div", { class: "toolbar" }, ...children);

/** @type {(text: string) => HTMLElement} */
export const hint = (text) => h("span", { class: "hint" }, text);

/** @type {(text: string) => HTMLElement} */
export const emptyNote = (text) => h("p", { class: "empty" }, text);

/** @type {(colour: string) => HTMLElement} */
export const swatch = (colour) => h("i", { class: "swatch", style: `background:var(--${colour})` });

/** @param {string[][]} entries each a colour and its label */
export function legend(entries) {
    const items = entries.map(([colour, label]) => h("span", {}, swatch(colour), label));
    return h("span", { class: "legend" }, items);
}

/**
 * A percentage beside a bar of that length.
 * @param {number} share
 * @param {string} [colour]
 */
export function shareBar(share, colour = "activity-0") {
    const bar = h("i", { style: `width:${100 * share || 0}%;background:var(--${colour})` });
    return h("span", { class: "share" }, h("span", {}, showShare(share)), h("b", {}, bar));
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
