// Reading a file that the reader opens in a lab.

import { ask } from "./runs.js";

const BYTES_PER_CHARACTER = 4; // at most, in any encoding

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** The file's text, in whatever encoding Python finds it to be. */
export async function textOf(file, limit) {
  const tooLong = `it is too long: this lab takes ${limit.toLocaleString("en")} characters`;
  if (file.size > limit * BYTES_PER_CHARACTER) throw new Error(tooLong);
  const { text } = await ask("file_text", await base64(file));
  if (text.length > limit) throw new Error(tooLong);
  if (!text.trim()) throw new Error("it is empty");
  return text;
}
