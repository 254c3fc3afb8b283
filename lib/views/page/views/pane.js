// One side of the view of code. Its rows are chosen by a click or with the arrow keys.

import { h } from "../ui/dom.js";

/** @import { Listed } from "./listing.js" */

/** How far down the pane a row is brought. */
const SHOWN_AT = 0.4;

/** @param {Listed[]} rows */
export function heaviestListed(rows) {
    return rows.reduce((best, row) => (row.weight > best.weight ? row : best), rows[0]);
}

export class Pane {
    /**
     * @param {string} name
     * @param {Listed[]} rows at least one
     * @param {(row: Listed) => void} choose
     */
    constructor(name, rows, choose) {
        const elements = rows.map((row) => row.element);
        const table = h("table", { class: "listing" }, elements);

        this.rows = rows;
        this.choices = rows.filter((row) => row.places.length);
        this.current = rows[0];
        this.choose = choose;
        this.element = h("div", { class: "scroll pane", tabindex: 0, "aria-label": name }, table);
        this.element.addEventListener("keydown", (event) => this.#followKey(event));
        for (const row of this.choices) row.element.addEventListener("click", () => choose(row));
    }

    /**
     * Marks the rows of a place and, unless the user chose it here, scrolls to the heaviest.
     * @param {string} place
     * @param {Listed} [origin]
     */
    show(place, origin) {
        const { element, rows } = this;
        const isChosen = (/** @type {Listed} */ row) => row.places.includes(place);

        for (const row of rows) row.element.classList.toggle("chosen", isChosen(row));
        if (origin && rows.includes(origin)) {
            this.current = origin;
        } else {
            this.current = heaviestListed(rows.filter(isChosen)) ?? heaviestListed(rows);
            element.scrollTop = this.current.element.offsetTop - SHOWN_AT * element.clientHeight;
        }
    }

    /** @param {KeyboardEvent} event */
    #followKey(event) {
        const step = Number(event.key === "ArrowDown") - Number(event.key === "ArrowUp");
        const next = step && this.choices[this.choices.indexOf(this.current) + step];
        if (!next) return;
        event.preventDefault();
        this.choose(next);
        next.element.scrollIntoView({ block: "nearest" });
    }
}
