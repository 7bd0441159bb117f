// The tables that this browser has opened, newest first. They are kept in localStorage, which may be switched off.

const MAX_FINISHED = 6;
const MAX_TABLES = 500; // as many as a server keeps

export function recentTables() {
  try {
    return JSON.parse(localStorage.getItem("tables")) ?? [];
  } catch {
    return [];
  }
}

// Without `details`, the table is forgotten. An unfinished one is not forgotten otherwise.
export function rememberTable(token, details) {
  const others = recentTables().filter((table) => table.token !== token);
  const tables = details ? [{ token, ...details }, ...others] : others;
  const old = tables.filter(({ finished }) => finished).slice(MAX_FINISHED);
  const kept = tables.filter((table) => !old.includes(table)).slice(0, MAX_TABLES);
  try {
    localStorage.setItem("tables", JSON.stringify(kept));
  } catch {}
}
