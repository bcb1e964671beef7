// A downloaded notebook installs the library from this site, whose address only the browser is
// sure to know.

import { build, siteUrl } from "./build.js";
import { make } from "./elements.js";

const WHEEL = /WHEEL = \\".*?\\"/; // as a notebook's file spells it

async function download(event) {
  event.preventDefault();
  const { href, pathname } = event.currentTarget;
  const response = await fetch(href, { cache: "no-cache" }).catch(() => {});
  if (!response?.ok) return location.assign(href); // the browser says what is wrong
  const text = (await response.text()).replace(
    WHEEL,
    () => `WHEEL = \\"${siteUrl(build.wheel)}\\"`,
  );
  const file = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  make("a", { href: file, download: decodeURIComponent(pathname.split("/").pop()) }).click();
}

document.querySelector("a[download][href$='.ipynb']")?.addEventListener("click", download);
