// The files of the build that made this page (see _builder/publication.py).

export const build = JSON.parse(document.getElementById("build").textContent);

/** The address of a path that starts at the site's root. */
export const siteUrl = (path) => new URL(build.root + path, location.href).href;

/** Call this when a file fails to load. If the book has been republished, it tells the reader. */
export const checkForNewBuild = () => globalThis.checkForNewBuild(); // in theme/partials/build.html
