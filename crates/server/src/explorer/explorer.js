// Shows one version's OpenAPI document, and signs each request with the token from the link.
"use strict";

const menu = document.getElementById("version");

// A fragment never reaches a server. It is taken out of the address so that it is not passed on.
const given = new URLSearchParams(location.hash.slice(1)).get("token");
if (given) {
  sessionStorage.setItem("token", given);
  history.replaceState(null, "", location.pathname + location.search);
}
// Pasting the link into an open page changes only the fragment.
addEventListener("hashchange", () => location.hash.includes("token=") && location.reload());
const token = sessionStorage.getItem("token");
const credentials = token ? { Authorization: `Bearer ${token}` } : {};

function sign(request) {
  Object.assign(request.headers, credentials);
  // Built-in kinds are documented as taking anything, which names no encoding.
  if (request.headers["Content-Type"] === "*/*") {
    request.headers["Content-Type"] = "application/json";
  }
  return request;
}

function show() {
  history.replaceState(null, "", `?api=${menu.value}`);
  SwaggerUIBundle({
    dom_id: "#swagger",
    url: `/openapi/v3/${menu.value}`,
    requestInterceptor: sign,
    tryItOutEnabled: true,
    defaultModelsExpandDepth: 0,
    validatorUrl: null,
  });
}

async function start() {
  const reply = await fetch("/openapi/v3", { headers: credentials });
  if (!reply.ok) {
    throw new Error(`The server answered ${reply.status}. Open the link that "typekube serve" printed: it holds the token.`);
  }
  const paths = Object.keys((await reply.json()).paths);
  menu.append(...paths.map((path) => new Option(path.replace(/^apis?\//, ""), path)));
  const asked = new URLSearchParams(location.search).get("api");
  const isOwn = (path) => path.includes(".") && !path.includes(".k8s.io/");
  menu.value = paths.find((path) => path === asked) ?? paths.find(isOwn) ?? paths[0];
  menu.addEventListener("change", show);
  show();
}

start().catch((error) => {
  Object.assign(document.getElementById("problem"), { textContent: error.message, hidden: false });
});
