// What the views of long lists share.

import { get } from "./api.js";
import { searchField } from "./dom.js";
import { whole } from "./text.js";

const ROWS = 100;

/** The first rows of one of the hub's lists, which a search narrows. */
export class Listing {
  #path;
  #search = "";

  /** `changed` is called when the search has. */
  constructor(path, searchLabel, changed) {
    this.#path = path;
    this.searchField = searchField(searchLabel, (text) => {
      this.#search = text;
      changed();
    });
  }

  /** `advice` says what to do if the list is empty. */
  async showIn(table, advice, query = {}, path = this.#path) {
    const search = this.#search;
    const answer = await get(path, { count: ROWS, search, ...query });
    const rows = answer[path];
    if (search !== this.#search) {
      return;
    }
    if (rows.length === 0) {
      table.show(rows, search ? `Nothing has “${search}” in its name.` : advice);
    } else {
      const total = answer.total && !search ? ` of ${whole(answer.total)}` : "";
      table.show(rows, rows.length === ROWS && `These are ${ROWS}${total}. Search to find any others.`);
    }
  }
}
