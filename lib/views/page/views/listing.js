// What the listings of source and of assembly share: rows that are tinted by their time.

import { h } from "../ui/dom.js";
import { largestOf, showPart, showShare, showWeight } from "../ui/format.js";

/** @import { Row } from "../model/rows.js" */
/** @import { Selection } from "../model/selection.js" */
/** @import { Child } from "../ui/dom.js" */

/**
 * @typedef {object} Listed
 * @property {HTMLElement} element
 * @property {string[]} places the lines and loops that it belongs to, as the address names them
 * @property {number} weight
 */

export class Listing {
    /** @type {Listed[]} */
    rows = [];

    /**
     * @param {Selection} selection
     * @param {Row[]} costs of all the rows to come
     */
    constructor(selection, costs) {
        this.selection = selection;
        this.largest = largestOf(costs, (cost) => cost.total);
    }

    /**
     * @param {Row | undefined} cost
     * @param {string} number
     * @param {Child[]} text
     * @param {string[]} places empty ones are dropped
     */
    add(cost, number, text, places) {
        const { selection, largest } = this;
        const element = h(
            "tr",
            cost ? this.#tint(cost) : {},
            h("td", { class: "heat" }, cost && showShare(cost.total / selection.weight)),
            h("td", { class: "heat" }, cost && showWeight(selection, cost.total, largest)),
            h("td", { class: "number" }, number),
            h("td", { class: "listed" }, text),
        );
        this.rows.push({ element, places: places.filter(Boolean), weight: cost?.total ?? 0 });
        return element;
    }

    /**
     * @param {"title" | "loop" | "gap"} kind
     * @param {Child[]} text
     */
    addNote(kind, ...text) {
        const element = h("tr", { class: kind }, h("td", { colspan: 4 }, text));
        this.rows.push({ element, places: [], weight: 0 });
    }

    /** @param {Row} cost */
    #tint({ self, total }) {
        const [here, withCalls] = [self, total].map((weight) => showPart(this.selection, weight));
        return {
            style: `--heat:${Math.sqrt(total / this.largest).toFixed(2)}`,
            class: self < total / 2 && "calling",
            title: `${here} here, ${withCalls} with calls`,
        };
    }
}
