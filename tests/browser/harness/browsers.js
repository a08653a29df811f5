// Starting a browser, through its own WebDriver program on the path.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Builder } from "selenium-webdriver";

const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
// Chromium does not start as root with its sandbox.
const AS_ROOT = process.getuid?.() === 0 ? ["--no-sandbox"] : [];

const BROWSERS = {
  chromium: {
    program: "chromedriver",
    browserName: "chrome",
    "goog:chromeOptions": { args: ["--headless", "--lang=en-GB", ...QUIET, ...AS_ROOT] },
  },
  firefox: { program: "geckodriver", browserName: "firefox", "moz:firefoxOptions": { args: ["-headless"] } },
  webkit: { program: "WebKitWebDriver", browserName: "MiniBrowser" },
};

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** WebKit has no headless mode. Each of its windows needs a display of its own, or they take the focus from each other. */
async function startDisplay() {
  const server = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1400x1100x24"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [number] = await once(createInterface(server.stdout), "line");
  return { server, env: { ...process.env, DISPLAY: `:${number}` } };
}

export async function launch(name) {
  const { program, ...capabilities } = BROWSERS[name];
  const port = await freePort();
  const display = name === "webkit" ? await startDisplay() : null;
  const service = spawn(program, [`--port=${port}`], { stdio: "ignore", env: display?.env });
  await once(service, "spawn");
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/status`).catch(() => null))) {
    if (service.exitCode !== null) throw new Error(`${program} has ended`);
    await sleep(50);
  }
  const driver = await new Builder().usingServer(url).withCapabilities(capabilities).build();
  await driver.manage().setTimeouts({ script: 300_000 });
  await driver.manage().window().setRect({ width: 1300, height: 1000 });
  return { driver, stop: () => driver.quit().finally(() => [service.kill(), display?.server.kill()]) };
}
