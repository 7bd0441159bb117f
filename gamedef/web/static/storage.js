// The tables that this browser has opened, newest first. They are kept in localStorage, which may be switched off.

const MAX_RECENT = 6;

export function recentTables() {
  try {
    return JSON.parse(localStorage.getItem("tables")) ?? [];
  } catch {
    return [];
  }
}

// Without `details`, the table is forgotten.
export function rememberTable(token, details) {
  const others = recentTables().filter((table) => table.token !== token);
  const tables = details ? [{ token, ...details }, ...others] : others;
  try {
    localStorage.setItem("tables", JSON.stringify(tables.slice(0, MAX_RECENT)));
  } catch {}
}
