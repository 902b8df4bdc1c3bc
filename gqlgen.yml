# Regenerate with `go generate ./graph`. Resolvers are written by hand.
schema:
  - schema.graphqls

exec:
  package: generated
  filename: graph/generated/generated.go

# gqlgen generates only the types that are not bound below: payloads and a few inputs.
model:
  package: model
  filename: graph/model/generated.go

autobind:
  - github.com/quorate/quorate/graph/model

omit_complexity: true # graph/limits bounds a query's cost.
omit_root_models: true
omit_resolver_fields: true
omit_enum_json_marshalers: true
omit_gqlgen_version_in_file_notice: true
skip_mod_tidy: true
skip_validation: true

models:
  # Scalars.
  ID: {model: github.com/quorate/quorate/graph/model.ID}
  Time: {model: github.com/quorate/quorate/graph/model.Time}
  JSON: {model: github.com/quorate/quorate/graph/model.JSON}
  Cursor: {model: github.com/quorate/quorate/graph/model.Cursor}
  Int: {model: github.com/99designs/gqlgen/graphql.Int}

  # Fields that have a resolver.
  Webhook:
    model: github.com/quorate/quorate/internal/core/webhook.Webhook
    fields:
      deliveries: {resolver: true}
      health: {resolver: true}

  # Lists of values rather than of pointers, as the checker returns them.
  WorkflowCheck:
    fields:
      problems: {type: "[]github.com/quorate/quorate/internal/core/definition.Problem"}
  WorkflowPayload:
    fields:
      warnings: {type: "[]github.com/quorate/quorate/internal/core/definition.Problem"}

  # Domain types that need no wrapper.
  Seat: {model: github.com/quorate/quorate/internal/core/approval.Seat}
  Quorum: {model: github.com/quorate/quorate/internal/core/approval.Quorum}
  GateState: {model: github.com/quorate/quorate/internal/core/approval.GateState}
  RuleState: {model: github.com/quorate/quorate/internal/core/approval.RuleState}
  SeatProgress: {model: github.com/quorate/quorate/internal/core/approval.SeatProgress}
  Blocker:
    model: github.com/quorate/quorate/internal/core/approval.Blocker
    fields:
      message: {fieldName: ShownMessage}
  Marker:
    fields:
      error: {fieldName: ShownError}
  StepSeatReference: {model: github.com/quorate/quorate/store.VersionSeat}
  AttributeReference: {model: github.com/quorate/quorate/internal/core/approval.AttributeReference}
  TaskStat: {model: github.com/quorate/quorate/internal/core/finding.Stat}
  Way: {model: github.com/quorate/quorate/internal/core/ways.Way}
  FieldChange: {model: github.com/quorate/quorate/internal/core/approval.FieldChange}
  Invitation: {model: github.com/quorate/quorate/internal/core/approval.Invitation}
  Token: {model: github.com/quorate/quorate/internal/core/approval.Token}
  Identity: {model: github.com/quorate/quorate/internal/core/approval.Identity, fields: {claim: {fieldName: ClaimName}}}
  SeatSnapshot:
    model: github.com/quorate/quorate/internal/core/approval.Seat
    fields:
      seatId: {fieldName: ID}
  DecisionSnapshot:
    model: github.com/quorate/quorate/graph/model.Decision
    fields:
      decisionId: {fieldName: ID}
  Hours: {model: github.com/quorate/quorate/internal/core/calendar.Hours}
  Closure: {model: github.com/quorate/quorate/internal/core/calendar.Closure}
  Problem: {model: github.com/quorate/quorate/internal/core/definition.Problem}

  # Enums. TestEnumsMatchTheirGoConstants checks each one against the schema.
  Outcome: {model: github.com/quorate/quorate/internal/core/approval.Outcome}
  KeepReason: {model: github.com/quorate/quorate/internal/core/approval.KeepReason}
  EntryCause: {model: github.com/quorate/quorate/internal/core/approval.EntryCause}
  ActionKind: {model: github.com/quorate/quorate/internal/core/approval.ActionKind}
  MarkerState: {model: github.com/quorate/quorate/internal/core/approval.MarkerState}
  Provenance: {model: github.com/quorate/quorate/internal/core/approval.Provenance}
  Verdict: {model: github.com/quorate/quorate/internal/core/approval.Verdict}
  SupersedeCause: {model: github.com/quorate/quorate/internal/core/approval.SupersedeCause}
  QuorumStatus: {model: github.com/quorate/quorate/internal/core/approval.QuorumStatus}
  EffectKind: {model: github.com/quorate/quorate/internal/core/approval.EffectKind}
  SeatWarning: {model: github.com/quorate/quorate/internal/core/approval.SeatWarning}
  Counted: {model: github.com/quorate/quorate/internal/core/approval.Counted}
  BlockerCode: {model: github.com/quorate/quorate/internal/core/approval.BlockerCode}
  FieldType: {model: github.com/quorate/quorate/internal/core/approval.FieldType}
  ActorKind: {model: github.com/quorate/quorate/internal/core/approval.ActorKind}
  Scope: {model: github.com/quorate/quorate/internal/core/approval.Scope}
  EventType: {model: github.com/quorate/quorate/internal/core/approval.EventType}
  WebhookFormat: {model: github.com/quorate/quorate/internal/core/webhook.Format}
  WebhookHealth: {model: github.com/quorate/quorate/internal/core/delivery.Health}
  WebhookHealthState: {model: github.com/quorate/quorate/internal/core/delivery.HealthState}
  DeliveryState: {model: github.com/quorate/quorate/internal/core/delivery.State}
  Weekday: {model: github.com/quorate/quorate/internal/core/calendar.Weekday}
  SortKey: {model: github.com/quorate/quorate/internal/core/finding.SortKey}
  StatsKey: {model: github.com/quorate/quorate/internal/core/finding.StatsKey}
  Severity: {model: github.com/quorate/quorate/internal/core/definition.Severity}

  # Inputs: filters and commands.
  TaskFilter: {model: github.com/quorate/quorate/store.TaskFilter}
  DataFilter: {model: github.com/quorate/quorate/internal/core/finding.DataFilter}
  TaskSort: {model: github.com/quorate/quorate/internal/core/finding.Sort}
  EventFilter: {model: github.com/quorate/quorate/store.EventFilter}
  NewSeat: {model: github.com/quorate/quorate/internal/core/approval.NewSeat}
  SetStepSeatInput: {model: github.com/quorate/quorate/internal/core/approval.SetStepSeat}
  CreateTaskInput: {model: github.com/quorate/quorate/internal/core/approval.CreateTask}
  ReviseTaskInput: {model: github.com/quorate/quorate/internal/core/approval.ReviseTask}
  SubmitTaskInput: {model: github.com/quorate/quorate/internal/core/approval.SubmitTask}
  PrunePayload: {model: github.com/quorate/quorate/store.Pruned}
  KeptTask: {model: github.com/quorate/quorate/store.KeptTask}
  MigrateTaskInput: {model: github.com/quorate/quorate/internal/core/approval.MigrateTask}
  ArchiveWorkflowInput: {model: github.com/quorate/quorate/internal/core/approval.ArchiveWorkflow}
  MoveTaskInput: {model: github.com/quorate/quorate/internal/core/approval.MoveTask}
  CancelTaskInput: {model: github.com/quorate/quorate/internal/core/approval.CancelTask}
  AddCommentInput: {model: github.com/quorate/quorate/internal/core/approval.AddComment}
  AddSeatInput: {model: github.com/quorate/quorate/internal/core/approval.AddSeat}
  RemoveSeatInput: {model: github.com/quorate/quorate/internal/core/approval.RemoveSeat}
  ReplaceSeatInput: {model: github.com/quorate/quorate/internal/core/approval.ReplaceSeat}
  EnsureSeatInput: {model: github.com/quorate/quorate/internal/core/approval.EnsureSeat}
  ReassignInput: {model: github.com/quorate/quorate/store.Reassignment}
  SetRunnerInput: {model: github.com/quorate/quorate/internal/core/approval.SetRunner}
  RecordDecisionInput: {model: github.com/quorate/quorate/internal/core/approval.RecordDecision}
  AmendTaskInput: {model: github.com/quorate/quorate/internal/core/approval.AmendTask}
  WithdrawDecisionInput: {model: github.com/quorate/quorate/internal/core/approval.WithdrawDecision}
  SupersedeDecisionsInput: {model: github.com/quorate/quorate/internal/core/approval.SupersedeDecisions}
  ClearDecisionsInput: {model: github.com/quorate/quorate/internal/core/approval.ClearDecisions}
  ClaimMarkerInput: {model: github.com/quorate/quorate/internal/core/approval.ClaimMarker}
  ExtendLeaseInput: {model: github.com/quorate/quorate/internal/core/approval.ExtendLease}
  CompleteMarkerInput: {model: github.com/quorate/quorate/internal/core/approval.CompleteMarker}
  RetryMarkerInput: {model: github.com/quorate/quorate/internal/core/approval.RetryMarker}
  SaveActorInput: {model: github.com/quorate/quorate/internal/core/approval.SaveActor}
  BindingInput: {model: github.com/quorate/quorate/internal/core/approval.Binding}
  BindActorInput: {model: github.com/quorate/quorate/internal/core/approval.BindActor}
  IdentityInput: {model: github.com/quorate/quorate/internal/core/approval.Identity}
  SetGroupMembersInput: {model: github.com/quorate/quorate/internal/core/approval.SetGroupMembers}
  ChangeGroupMembersInput: {model: github.com/quorate/quorate/internal/core/approval.ChangeGroupMembers}
  DeleteGroupInput: {model: github.com/quorate/quorate/internal/core/approval.DeleteGroup}
  SaveCalendarInput: {model: github.com/quorate/quorate/internal/core/approval.SaveCalendar}
  HoursInput: {model: github.com/quorate/quorate/internal/core/calendar.Hours}
  ClosureInput: {model: github.com/quorate/quorate/internal/core/calendar.Closure}
  CreateTokenInput: {model: github.com/quorate/quorate/internal/core/approval.CreateToken}
  RevokeTokenInput: {model: github.com/quorate/quorate/internal/core/approval.RevokeToken}
  AddDelegationInput: {model: github.com/quorate/quorate/internal/core/approval.AddDelegation}
  SaveWebhookInput: {model: github.com/quorate/quorate/internal/core/webhook.Save}
  RotateWebhookSecretInput: {model: github.com/quorate/quorate/internal/core/webhook.RotateSecret}
  ChangeWebhookInput: {model: github.com/quorate/quorate/internal/core/webhook.Change}
  RemoveDelegationInput: {model: github.com/quorate/quorate/internal/core/approval.RemoveDelegation}
