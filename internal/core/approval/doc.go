// Package approval holds Quorate's rules: tasks, entries, seats, slates, gates,
// markers, and who may do what.
//
// A rule is a function from a task, the directory, a command and the time to changes and events,
// or to a refusal. The package has no SQL, GraphQL, clock or I/O. Tasks, workflows and directories
// are never modified once they are returned: a command works on a copy.
//
// The files are arranged by subject:
//
//   - task.go, entry.go, seat.go, decision.go, event.go and directory.go hold the data types.
//   - command.go and command_admin.go run commands, which are in the *_commands.go files,
//     task_create.go, comment.go, seat_substitute.go and decision_supersede.go.
//   - task_preview.go, verdict_effects.go and seat_warning.go say what a command would do.
//   - field*.go check values against their fields, and content_checks.go checks a task's data as a whole.
//   - answers.go and amendment*.go hold what a decider gives besides a verdict.
//   - directory_*.go and signin_index.go change the directory and keep its indexes.
//   - signin*.go and identity.go say who signs in as which actor. provision*.go apply what an identity
//     provider sends, within the limits in scope_directory.go.
//   - file_possession.go says who may attach which file.
//   - slate*.go say who may decide, quorum*.go count their decisions, and the
//     blockers*.go files say why a task is stuck.
//   - threshold.go and per_seat.go say how many must agree, and waiting.go who is still asked.
//   - facts.go gathers what expressions read, and assign.go seats the holders that they give.
//   - move.go takes a task from step to step, and flow*.go and path.go say which steps come earlier.
//   - sent_back.go records why a task came back for more work, and says who is to submit it.
//   - migration*.go restart a task on the newest version, and archive.go closes a workflow to new tasks.
//   - calendar.go keeps calendars, window.go holds a gate while one is closed, and timers.go fires timers.
//   - reassign.go hands on a leaver's seats, and retention.go says which old tasks may be deleted.
//   - space.go lists the spaces, and directory_size.go limits what one may hold.
//   - upgrade.go and decision_counted_legacy.go deal with what release 1.0 stored.
//   - viewer.go and access.go say who may see and do what.
package approval
