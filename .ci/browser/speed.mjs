// Times a report's first page and a search in headless Chromium: node .ci/browser/speed.mjs REPORT_DIR TEXT
import path from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "./chromium.mjs";
import { settled } from "./lists.mjs";

const [folder, text] = process.argv.slice(2);
const browser = await launch();
const page = await browser.newPage();
const tools = await page.context().newCDPSession(page);
await tools.send("Performance.enable", { timeDomain: "threadTicks" });
const busy = async () => (await tools.send("Performance.getMetrics")).metrics.find((m) => m.name === "TaskDuration").value;

async function time(what, action) {
  const [began, used] = [performance.now(), await busy()];
  const found = await action();
  const seconds = (performance.now() - began) / 1000;
  console.log(`${what}: ${seconds.toFixed(2)} s, of which ${((await busy()) - used).toFixed(2)} s on the page's own thread; ${found} documents`);
}

const search = (words) => async () => {
  await page.locator("#query").fill(words);
  return settled(page);
};
await time("the first page", async () => {
  await page.goto(pathToFileURL(path.resolve(folder, "report.html")).href);
  return page.locator("#documents tbody tr").count();
});
await time("the first search, which loads the list", search(text));
await time("another search", search(text.slice(0, -1)));
await browser.close();
