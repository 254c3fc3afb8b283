// Elements are built from values and never from markup, so that users' text stays text.

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {(Child | Child[])[]} Children */
/**
 * @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>}
 *     Attributes
 */

/**
 * A function among the attributes listens for the event of its name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Children} children
 */
export function h(tag, attributes = {}, ...children) {
    const element = document.createElement(tag);

    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === "function") element.addEventListener(name, value);
        else if (value !== undefined && value !== false) element.setAttribute(name, String(value));
    }
    for (const child of children.flat()) {
        if (child || child === 0) element.append(child instanceof Node ? child : String(child));
    }
    return element;
}

/** @type {(classes: string, ...children: Children) => HTMLElement} */
export const div = (classes, ...children) => h("div", { class: classes }, ...children);

/** @type {(classes: string, ...children: Children) => HTMLElement} */
export const span = (classes, ...children) => h("span", { class: classes }, ...children);

/**
 * Replaces what is in PARENT. Elements with the same data-key before and after keep the focus and
 * their scroll position.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function replaceKeepingPlace(parent, ...children) {
    /** @type {(selector: string) => HTMLElement[]} */
    const find = (selector) => Array.from(parent.querySelectorAll(selector));
    const focused = find("[data-key]:focus")[0]?.dataset.key;
    const scrolled = new Map(find(".scroll[data-key]").map((it) => [it.dataset.key, it.scrollTop]));

    parent.replaceChildren(...h("div", {}, children).childNodes);
    for (const element of find("[data-key]")) {
        const top = scrolled.get(element.dataset.key);
        if (top) element.scrollTop = top;
        if (element.dataset.key === focused) element.focus({ preventScroll: true });
    }
}

/**
 * Whether a key press is ours, rather than typing or one of the browser's short cuts.
 * @param {KeyboardEvent} event
 */
export function isShortCut(event) {
    const typing = event.target instanceof Element && event.target.matches("input, select");
    return !typing && !event.ctrlKey && !event.metaKey && !event.altKey;
}

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
