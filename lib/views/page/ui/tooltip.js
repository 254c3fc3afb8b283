// The one box that follows the pointer.

import { clamp, h } from "./dom.js";

const TOOLTIP_GAP = 14;
const tooltip = h("div", { id: "tooltip", role: "status", hidden: true });

/** @typedef {{title: string, lines: (string | false)[]}} Tip */

export function hideTooltip() {
    tooltip.hidden = true;
}

/**
 * @param {number} x in the window
 * @param {number} y
 * @param {Tip | undefined} tip
 */
export function showTooltip(x, y, tip) {
    if (!tip) return hideTooltip();
    const lines = tip.lines.map((line) => line && h("div", {}, line));
    tooltip.replaceChildren(h("strong", {}, tip.title), h("div", {}, lines));
    tooltip.hidden = false;
    document.body.append(tooltip);

    const { width, height } = tooltip.getBoundingClientRect();
    const below = y + TOOLTIP_GAP + height < innerHeight;
    tooltip.style.left = `${clamp(x + TOOLTIP_GAP, 0, innerWidth - width - TOOLTIP_GAP)}px`;
    tooltip.style.top = `${below ? y + TOOLTIP_GAP : y - TOOLTIP_GAP - height}px`;
}
