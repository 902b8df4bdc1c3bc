import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
// This is playwright-core 1.64. Later ones need emulation.setMediaFeaturesOverride, which Firefox ESR 153 lacks.
import { firefox } from "playwright-for-firefox";

/** Where Firefox is on PATH, if it is. */
export const firefoxPath = process.env.PATH.split(delimiter)
  .flatMap((folder) => ["firefox-esr", "firefox"].map((name) => join(folder, name)))
  .find((path) => existsSync(path));

// These add to Playwright's preferences, so that Firefox contacts nothing but the server under test.
const noBackgroundRequests = {
  "app.normandy.enabled": false,
  "app.update.auto": false,
  "browser.newtab.preload": false,
  "browser.region.network.url": "",
  "browser.region.update.enabled": false,
  "browser.topsites.contile.enabled": false,
  "dom.push.connection.enabled": false,
  "extensions.blocklist.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "network.captive-portal-service.enabled": false,
  "network.dns.disablePrefetch": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "toolkit.telemetry.server": "",
  "toolkit.telemetry.unified": false,
  // Whatever is left finds no host. The server's address needs no lookup.
  "network.dns.disabled": true,
};

/** Starts the installed Firefox with a new profile, and drives it over WebDriver BiDi. */
export function launchFirefox(downloadsPath) {
  if (!firefoxPath) throw new Error("these tests need firefox-esr or firefox on PATH");
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: firefoxPath,
    downloadsPath,
    // The locale sets the order in which a date is typed.
    firefoxUserPrefs: { ...noBackgroundRequests, "intl.locale.requested": "en-US" },
    // Without this, a released Firefox ignores services.settings.server.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
  });
}
