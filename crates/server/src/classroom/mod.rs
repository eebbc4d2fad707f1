//! What teachers and students do in a lesson.

mod actions;
mod classes;
mod history;
mod jobs;
mod join_links;
mod joining;
mod lessons;
mod low_points;
mod markers;
mod nudges;
mod report;
mod settings;
mod students;

use rapt_protocol::Lesson;

use crate::shared::auth::Auth;
use crate::shared::jobs::Jobs;
use crate::shared::prelude::*;

pub(crate) use jobs::start_jobs;

#[derive(Clone)]
pub(crate) struct Classroom {
    pub store: Store,
    pub site: Site,
    pub live: Live,
    pub auth: Auth,
    pub jobs: Jobs,
}

state_parts!(Classroom { store: Store, site: Site, live: Live, auth: Auth });

routes! {
    Classroom;
    /// The classes that the caller teaches.
    get "/api/classes" classes::list_classes, by session => OK Vec<Class>;
    /// Makes a class, taught by the caller.
    post "/api/classes" classes::add_class, by session, body ClassName => CREATED Class;
    /// One class.
    get "/api/classes/{id}" classes::get_class, by session => OK Class;
    /// Renames a class.
    patch "/api/classes/{id}" classes::rename_class, by session, body ClassName => OK Class;
    /// Erases a class, with its students and lessons.
    delete "/api/classes/{id}" classes::erase_class, by session => NO_CONTENT;
    /// Everyone who has joined a class.
    get "/api/classes/{id}/students" classes::list_students, by session => OK Vec<Student>;
    /// Erases a student of one of the caller's classes, with all their readings.
    delete "/api/students/{id}" classes::erase_student, by session => NO_CONTENT;
    /// A class's lessons, newest first and 50 at a time. For the next page, give the last `started_at` as `before`.
    get "/api/classes/{id}/lessons" lessons::list_lessons, by session, params(lessons::PageQuery) => OK Vec<Lesson>;
    /// Starts a lesson. Students who are waiting are let in.
    post "/api/classes/{id}/lessons" lessons::start_lesson, by session, body NewLesson => CREATED Lesson;
    /// One lesson, with the class's totals.
    get "/api/lessons/{id}" lessons::get_lesson, by session => OK Lesson;
    /// Ends a lesson. Ending it again changes nothing.
    post "/api/lessons/{id}/end" lessons::end_lesson, by session => OK Lesson;
    /// The school's defaults.
    get "/api/school/settings" settings::get_school_settings, by session => OK SettingsLevel;
    /// Replaces the school's defaults, for an admin.
    put "/api/school/settings" settings::set_school_settings, by session, body Overrides => OK SettingsLevel;
    /// A class's settings.
    get "/api/classes/{id}/settings" settings::get_class_settings, by session => OK SettingsLevel;
    /// Replaces what a class sets for itself.
    put "/api/classes/{id}/settings" settings::set_class_settings, by session, body Overrides => OK SettingsLevel;
    /// A lesson's settings. Once it has ended, `effective` is what it last ran with.
    get "/api/lessons/{id}/settings" settings::get_lesson_settings, by session => OK SettingsLevel;
    /// Replaces what a running lesson sets for itself.
    put "/api/lessons/{id}/settings" settings::set_lesson_settings, by session, body Overrides => OK SettingsLevel;
    /// What a student is told of a class before they join it.
    get "/api/join/{code}" joining::get_invitation => OK Invitation;
    /// Makes a new student in the class, whatever the name.
    post "/api/join/{code}" joining::join, body Join => CREATED Identity;
    /// The calling student's totals and flags, for each lesson.
    get "/api/me" joining::get_own_data, by student => OK OwnData;
    /// Erases the calling student, with all their readings.
    delete "/api/me" joining::erase_own_data, by student => NO_CONTENT;
    /// Gives a class a new code and link. The old ones admit nobody new; whoever has joined stays in.
    post "/api/classes/{id}/code" join_links::renew_join_code, by session => OK Class;
    /// Makes personal links. Each opens one student's place and history, on any device.
    post "/api/classes/{id}/links" join_links::issue_personal_links, by session,
        body PersonalLinkRequest => CREATED PersonalLinks;
    /// What the calling student is told of their class, whatever its code is by now.
    get "/api/me/invitation" join_links::get_own_invitation, by student => OK Invitation;
    /// Changes a running lesson's activity, or locks it.
    patch "/api/lessons/{id}" actions::change_lesson, by session, body LessonChange => OK Lesson;
    /// Each student's totals and flags, the class's line with its markers and low points, and the lesson's settings.
    get "/api/lessons/{id}/report" report::get_report, by session => OK Report;
    /// Acknowledges, snoozes or nudges a student who is connected, or asks the class for a check-in.
    post "/api/lessons/{id}/actions" actions::act_in_lesson, by session, body Action => NO_CONTENT;
    /// Marks a flag as wrong, or takes that back. One that still stands is cleared, and the student snoozed.
    put "/api/lessons/{id}/verdict" actions::judge_flag, by session, body Verdict => NO_CONTENT;
    /// Exempts a student from flags and nudges, in this lesson and all later ones, or ends that.
    put "/api/students/{id}/exempt" students::exempt_student, by session, body Exemption => NO_CONTENT;
    /// Sends a student out of a running lesson, or lets them back in. Nothing of theirs is erased.
    put "/api/lessons/{id}/removal" students::remove_student, by session, body Removal => NO_CONTENT;
    /// A lesson's notes, changes of activity and check-ins, oldest first.
    get "/api/lessons/{id}/markers" markers::list_markers, by session => OK Vec<Marker>;
    /// Puts a note on a running lesson's timeline, at the present time.
    post "/api/lessons/{id}/markers" markers::add_marker, by session, body NewMarker => NO_CONTENT;
    /// Removes a note.
    delete "/api/lessons/{id}/markers" markers::remove_marker, by session, params(markers::NoteQuery) => NO_CONTENT;
    /// A row for each student, or in totals-only mode one for the class. Flags that were marked as wrong are not counted.
    get "/api/lessons/{id}/report.csv" report::get_report_csv, by session => OK String as "text/csv";
    /// One student's lesson, 5 s at a time, with their flags and nudges.
    get "/api/lessons/{id}/timeline" history::get_timeline, by session, params(history::TimelineQuery) => OK StudentTimeline;
    /// The class and each student, over the last 20 lessons that have ended.
    get "/api/classes/{id}/trends" history::get_trends, by session => OK Trends;
    /// How often each automatic nudge, and no nudge, brought a student back, over the class's lessons.
    get "/api/classes/{id}/nudges" nudges::get_nudge_effects, by session => OK Vec<NudgeEffect>;
    /// How many flags were raised, and how many of them teachers marked as wrong, for an admin.
    get "/api/school/wrong-flags" history::get_wrong_flags, by session => OK Vec<WrongFlags>;
}

fn ended() -> Failure {
    Failure::new(ErrorCode::Conflict, "The lesson has ended.")
}

fn still_running(lesson: &Lesson) -> Result<()> {
    lesson.ended_at.map_or(Ok(()), |_| Err(ended()))
}
