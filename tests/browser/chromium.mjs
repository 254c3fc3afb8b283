// What the browser tests and the page's benchmark share.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** The browser is $CHROMIUM, or else the one on PATH. */
export function launchChromium() {
    const onPath = () => execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
    return chromium.launch({
        executablePath: process.env.CHROMIUM ?? onPath(),
        args: ["--disable-gpu", "--disable-quic"],
    });
}

/** Waits until the page has drawn what it was last asked for. */
export function settled(page) {
    return page.evaluate(async () => {
        await new Promise((done) => setTimeout(done));
        await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    });
}
