//! Reads every GET route of the OpenAPI document, for every class, lesson, student, study and clip.

use super::*;

/// The play listens to these throughout. A new one must be added to it.
const STREAMS: [&str; 3] = ["/api/lessons/{id}/socket", "/api/student/socket", "/api/tutor/stream"];

struct Request<'a> {
    route: &'a str,
    path: String,
    caller: Api,
    subject: Subject,
}

/// What a route's parameter may stand for. That of a route unknown here may be the id of any row.
fn arguments<'a>(route: &str, rows: &'a [(String, Value)]) -> Vec<&'a str> {
    let (table, column) = match route.split("/{").next().unwrap().rsplit('/').next().unwrap() {
        "join" => (Some("classes"), "join_code"),
        "clips" => (Some("study_clips"), "id"),
        table @ ("classes" | "lessons" | "students" | "studies") => (Some(table), "id"),
        _ => (None, "id"),
    };
    let rows = rows.iter().filter(|(name, _)| table.is_none_or(|table| name == table));
    rows.filter_map(|(_, row)| row[column].as_str()).collect()
}

impl Play {
    fn requests<'a>(&self, route: &'a str, operation: &Value, rows: &[(String, Value)]) -> Vec<Request<'a>> {
        let request = |path, caller: &Api, subject| Request { route, path, caller: caller.clone(), subject };
        let paths = match route.split_once('{') {
            None => vec![(route.to_owned(), Subject::School)],
            Some((before, rest)) => {
                let (after, subject) = (rest.split_once('}').unwrap().1, |id| self.oracle.subjects.get(id).copied());
                let filled = |id| (format!("{before}{id}{after}"), subject(id).unwrap_or(Subject::School));
                arguments(route, rows).into_iter().map(filled).collect()
            }
        };
        let is_for = |scheme| find(&operation["security"], scheme).is_some();
        let mut parameters = operation["parameters"].as_array().into_iter().flatten();
        let asks_whose = parameters.any(|it| it["name"] == "student" && it["required"] == true);
        let mut requests = Vec::new();
        for (path, subject) in paths {
            let students = self.students.iter().enumerate().filter(|(number, _)| match subject {
                Subject::Class(class) => self.oracle.classes[*number] == class,
                _ => true,
            });
            // Most students are never read, so those take turns among the routes.
            let was_read = |number: usize| self.oracle.history.iter().any(|(_, terms)| terms[number].own.is_read());
            let students = students.filter(|(number, _)| was_read(*number) || (number + route.len()).is_multiple_of(4));
            let students = students.map(|(number, student)| (Subject::Student(number), student));
            if is_for("student") {
                requests.extend(students.map(|(own, it)| request(path.clone(), &self.app.admin.as_student(it), own)));
            } else if is_for("rater") {
                requests.extend(self.raters.iter().map(|rater| request(path.clone(), &rater.api, subject)));
            } else if asks_whose {
                requests.extend(
                    students.map(|(own, it)| request(format!("{path}?student={}", it.id), &self.app.admin, own)),
                );
            } else {
                requests.push(request(path, &self.app.admin, subject));
            }
        }
        requests
    }

    /// Returns the routes that told nobody anything.
    pub(super) async fn walk_routes(&mut self, under: &str) -> BTreeSet<String> {
        let (document, rows) = (read(&self.app, "/api/openapi.json").await, rows(&self.app).await);
        self.oracle.learn_aliases(&rows);
        let mut requests = Vec::new();
        let mut silent = BTreeSet::new();
        for (route, operation) in document["paths"].as_object().unwrap().iter().map(|(route, it)| (route, &it["get"])) {
            let replies = &operation["responses"];
            if replies.get("101").is_some() || mentions(replies, "text/event-stream") {
                assert!(STREAMS.contains(&route.as_str()), "nobody listens to {route}");
            } else if operation.is_object() && route.starts_with(under) && route != "/api/openapi.json" {
                requests.extend(self.requests(route, operation, &rows));
                silent.insert(route.clone());
            }
        }
        let send = async |request: Request<'_>| {
            let (asked, reply) = (now_ms(), request.caller.raw(Method::GET, &request.path, Vec::new()).await.unwrap());
            let Request { route, path, subject, .. } = request;
            assert!(reply.status < 500, "{path} answered {}", reply.status);
            let text = str::from_utf8(&reply.body).unwrap();
            let value = serde_json::from_str(text).unwrap_or_else(|_| csv_rows(text).into());
            let is_of_records = route.ends_with("/export")
                || ["me", "studies", "rater"].contains(&route.split('/').nth(2).unwrap_or_default());
            let audience = if is_of_records { Audience::Records } else { Audience::Others };
            let sighting =
                Sighting { place: Place::Route, audience, label: path, subject, seen: asked..now_ms(), value };
            (route.to_owned(), reply.status, sighting)
        };
        let mut replies = stream::iter(requests).map(send).buffer_unordered(AT_ONCE);
        while let Some((route, status, sighting)) = replies.next().await {
            silent.retain(|silent| status != 200 || *silent != route);
            self.oracle.judge(&sighting);
        }
        silent
    }
}
