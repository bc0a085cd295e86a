// Chromium, or Firefox if TABIYA_BROWSER says so, and a plain static host for the folder that TABIYA_WEB names. TABIYA names the native binary.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after } from "node:test";
import { chromium, firefox } from "playwright-core";

export const { TABIYA, TABIYA_WEB, TABIYA_PICTURES, TABIYA_BROWSER } = process.env;
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true, colorScheme: "dark" };
export const HOSTILE = "<img src=x onerror=alert(1)></script><script>alert(2)</script>";
export const GAME = `[White "${HOSTILE}"]\n[Black "Roe"]\n\n1. e4 {${HOSTILE}} e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qf3 Nd4 5. Qxf6 *\n`;
/** Debian's Firefox can be told none of these, and a Playwright after 1.59 cannot drive it at all. */
const NO_EMULATION = { colorScheme: null, reducedMotion: null, forcedColors: null, contrast: null, isMobile: false, hasTouch: false };
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css" };

const find = (name) => execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();
const browser = await (TABIYA_BROWSER === "firefox"
  ? firefox.launch({ channel: "moz-firefox", executablePath: find("firefox-esr") })
  : chromium.launch({ executablePath: find("chromium"), chromiumSandbox: process.getuid?.() !== 0, args: ["--disable-gpu", "--disable-quic"] }));
/** The paths that the host fails to serve. */
let broken = /^$/;
const server = createServer((request, response) => {
  const { pathname } = new URL(request.url, "http://host");
  const path = join(TABIYA_WEB, pathname === "/" ? "index.html" : pathname);
  if (broken.test(pathname)) return response.writeHead(503).end();
  try {
    const bytes = readFileSync(path);
    response.writeHead(200, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" }).end(bytes);
  } catch {
    response.writeHead(404).end();
  }
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
export const SITE = `http://127.0.0.1:${server.address().port}/`;
after(() => browser.close().then(() => server.close()));

/** Has the host fail for some paths, until the test ends or the returned function is called. */
export function outage(test, paths) {
  const mend = () => (broken = /^$/);
  broken = paths;
  test.after(mend);
  return mend;
}

/** A page that is closed with the test, which fails on any script error, dialog, or request to another host. */
export async function open(test, url, options = {}, prepare = () => {}) {
  const context = await browser.newContext({ viewport: { width: 1100, height: 850 }, ...options, ...(TABIYA_BROWSER === "firefox" && NO_EMULATION) });
  const [page, faults] = [await context.newPage(), []];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`dialog ${dialog.message()}`) && dialog.dismiss());
  context.on("request", (request) => request.url().split("#")[0] === url.split("#")[0] || request.url().replace("blob:", "").startsWith(SITE) || faults.push(request.url()));
  test.after(async () => {
    await context.close();
    if (faults.length > 0) throw new Error(faults.join("\n"));
  });
  await prepare(page);
  await page.goto(url);
  return page;
}

export function fitsTheScreen(page) {
  return page.evaluate((width) => document.documentElement.scrollWidth <= width, page.viewportSize().width);
}

/** Saves a picture for a person to look at, if TABIYA_PICTURES names a folder. */
export async function picture(page, name) {
  if (!TABIYA_PICTURES) return;
  mkdirSync(TABIYA_PICTURES, { recursive: true });
  await page.screenshot({ path: join(TABIYA_PICTURES, `${name}.png`), fullPage: true });
}
