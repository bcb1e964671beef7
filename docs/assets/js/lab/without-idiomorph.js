// Stands in for the package in a book built without npm. Frames still show, but moves do not glide.

export const Idiomorph = {
  morph(element, markup) {
    element.innerHTML = markup;
  },
};
