// Never run. `npm run check` in static/ fails if one of these mistakes starts to compile.
import { api } from "../../static/src/net/api";
import { Link } from "../../static/src/net/link";
import { address } from "../../static/src/net/routes";
import { useResource } from "../../static/src/net/useResource";

const id = "1";
// @ts-expect-error No such route.
api("GET", "/clases");
// @ts-expect-error The route has no such method.
api("PUT", "/classes");
// @ts-expect-error A parameter belongs in the options.
api("GET", `/classes/${id}`, { id });
// @ts-expect-error No parameter.
useResource("/classes/{id}");
// @ts-expect-error One parameter of two.
api("DELETE", "/classes/{id}/teachers/{account}", { id });
// @ts-expect-error One of the routes needs a parameter.
useResource(id ? "/school/settings" : "/classes/{id}/settings");
// @ts-expect-error No query.
useResource("/lessons/{id}/timeline", { id });
// @ts-expect-error A misspelt query.
useResource("/school/students", { query: { klass: id } });
// @ts-expect-error No body.
api("POST", "/classes");
// @ts-expect-error A field too many.
api("POST", "/classes", { body: { name: "Maths", size: 30 } });
// @ts-expect-error The route takes no body.
api("POST", "/lessons/{id}/end", { id, body: {} });
// @ts-expect-error The route takes a file.
api("POST", "/classes/{id}/roster", { id, body: { names: [] } });
// @ts-expect-error The reply has no such field.
api("GET", "/classes/{id}", { id }).then(({ title }) => title);
// @ts-expect-error The reply may be null.
api("GET", "/classes/{id}/course", { id }).then(({ platform_name }) => platform_name);
// @ts-expect-error No such download.
address("/lessons/{id}/report.pdf", { id });
// @ts-expect-error A socket's address is made from a route.
new Link("/student/socket", { received() {}, dropped() {} });
// @ts-expect-error A student is sent no snapshot.
new Link(address("/student/socket"), { received: ({ type }) => type === "snapshot", dropped() {} });
