package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quorate/quorate/internal/client/api"
	"github.com/quorate/quorate/internal/core/webhook"
)

func webhookCommand() *cobra.Command {
	return parent("webhook", "Send events to other systems, and see what was delivered",
		addWebhookCommand(), listWebhooksCommand(), updateWebhookCommand(), rotateSecretCommand(), deleteWebhookCommand(), deliveriesCommand(), redeliverCommand())
}

type webhookFlags struct {
	format   api.WebhookFormat
	types    []api.EventType
	workflow string
	enabled  bool
}

func (f *webhookFlags) addTo(cmd *cobra.Command) {
	choiceFlag(cmd, &f.format, "format", api.AllWebhookFormat, "standard (the default), slack or teams")
	choicesFlag(cmd, &f.types, "type", api.AllEventType, "only events of these types, such as task_closed")
	cmd.Flags().StringVar(&f.workflow, "workflow", "", "only events of this workflow")
	cmd.Flags().BoolVar(&f.enabled, "enabled", true, "--enabled=false turns it off, and it misses events until --enabled")
}

func addWebhookCommand() *cobra.Command {
	var flags webhookFlags
	cmd := &cobra.Command{Use: "add URL", Short: "Add a webhook, and print its signing secret once", Args: exactArgs("URL")}
	flags.addTo(cmd)
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		reply, err := api.SaveWebhook(ctx, s.api, api.SaveWebhookInput{
			Url: args[0], Format: cmp.Or(flags.format, api.WebhookFormatStandard),
			Types: flags.types, Workflow: api.Optional(flags.workflow), Enabled: flags.enabled,
		})
		if err != nil {
			return err
		}
		saved := reply.SaveWebhook
		maskURL(&saved.Webhook)
		s.notef("Added webhook %s. Its signing secret is shown only once.", saved.Webhook.Id)
		return s.result(saved, "%s", api.Value(saved.Secret))
	})
}

func updateWebhookCommand() *cobra.Command {
	var flags webhookFlags
	var address string
	cmd := &cobra.Command{Use: "update WEBHOOK", Short: "Change the given settings of a webhook", Args: exactArgs("WEBHOOK")}
	flags.addTo(cmd)
	cmd.Flags().StringVar(&address, "to", "", "the receiver's new `URL`")
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		input := api.ChangeWebhookInput{
			WebhookId: args[0],
			Url:       api.Optional(address),
			Format:    api.Optional(flags.format),
			Workflow:  ifSet(cmd, "workflow", flags.workflow),
			Enabled:   ifSet(cmd, "enabled", flags.enabled),
		}
		if cmd.Flags().Changed("type") {
			input.Types = append([]api.EventType{}, flags.types...) // Nil would keep the old types.
		}
		reply, err := api.ChangeWebhook(ctx, s.api, input)
		if err != nil {
			return err
		}
		maskURL(&reply.ChangeWebhook.Webhook)
		return s.result(reply.ChangeWebhook, "Saved webhook %s.", reply.ChangeWebhook.Webhook.Id)
	})
}

func rotateSecretCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "rotate-secret WEBHOOK", Short: "Make a new signing secret, and print it once", Args: exactArgs("WEBHOOK")}
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		reply, err := api.RotateWebhookSecret(ctx, s.api, args[0])
		if err != nil {
			return err
		}
		rotated := reply.RotateWebhookSecret
		maskURL(&rotated.Webhook)
		s.notef("Webhook %s has a new signing secret, which is shown only once. The one before it still works for a day.", rotated.Webhook.Id)
		return s.result(rotated, "%s", api.Value(rotated.Secret))
	})
}

func noSuchWebhook(id string) error {
	return fmt.Errorf("there is no webhook %q; quorate webhook list shows the ones that exist", id)
}

// maskURL hides the secrets in a webhook's URL before it is printed.
func maskURL(hook *api.Webhook) {
	hook.Url = (&webhook.Webhook{URL: hook.Url, Format: webhook.Format(hook.Format)}).MaskedURL()
}

func listWebhooksCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List webhooks, and say which are failing", Args: exactArgs()}
	reveal := cmd.Flags().Bool("reveal", false, "print the passwords and keys in URLs")
	return withSession(cmd, func(ctx context.Context, s *session, _ []string) error {
		reply, err := api.ListWebhooks(ctx, s.api)
		if err != nil {
			return err
		}
		for i := range reply.Webhooks {
			if !*reveal {
				maskURL(&reply.Webhooks[i].Webhook)
			}
		}
		return printList(s.console, reply.Webhooks, "WEBHOOK ENABLED FORMAT WORKFLOW TYPES URL HEALTH", func(hook api.ListedWebhook) []any {
			types := cmp.Or(strings.ToLower(join(hook.Types)), "all")
			return []any{hook.Id, hook.Enabled, enumText(hook.Format), api.Value(hook.Workflow), types, hook.Url, describeHealth(hook)}
		})
	})
}

func describeHealth(hook api.ListedWebhook) string {
	health := hook.Health
	text := enumText(health.State)
	if health.PausedUntil != nil {
		text += ", paused until " + localTime(*health.PausedUntil)
	}
	if health.LastError != nil {
		text += fmt.Sprintf(", %d not delivered: %s", health.Undelivered, *health.LastError)
	}
	return text
}

func deleteWebhookCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "delete WEBHOOK", Short: "Delete a webhook", Args: exactArgs("WEBHOOK")}
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		reply, err := api.DeleteWebhook(ctx, s.api, args[0])
		if err != nil {
			return err
		}
		return s.removed(reply.DeleteWebhook.Removed, "webhook "+args[0])
	})
}

func deliveriesCommand() *cobra.Command {
	var state api.DeliveryState
	var limit int
	cmd := &cobra.Command{Use: "deliveries WEBHOOK", Short: "List a webhook's newest deliveries", Args: exactArgs("WEBHOOK")}
	choiceFlag(cmd, &state, "state", api.AllDeliveryState, "only those that are pending, delivered or failed")
	cmd.Flags().IntVar(&limit, "limit", 50, "the most deliveries to list, up to 200")
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		reply, err := api.ListDeliveries(ctx, s.api, api.Optional(state), limit)
		if err != nil {
			return err
		}
		for _, hook := range reply.Webhooks {
			if hook.Id == args[0] {
				return printList(s.console, hook.Deliveries.Nodes, "DELIVERY CURSOR STATE ATTEMPTS NEXT STATUS EVENT TASK CREATED ERROR", deliveryRow)
			}
		}
		return noSuchWebhook(args[0])
	})
}

func deliveryRow(d api.Delivery) []any {
	status := ""
	if d.LastStatus != nil {
		status = strconv.Itoa(*d.LastStatus)
	}
	return []any{
		d.Id, d.Cursor, enumText(d.State), d.Attempts, localTime(api.Value(d.NextAttemptAt)), status,
		strings.ToLower(string(d.EventType)), api.Value(d.TaskId), localTime(d.CreatedAt), api.Value(d.LastError),
	}
}

func redeliverCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "redeliver DELIVERY", Short: "Send a delivery again", Args: exactArgs("DELIVERY")}
	return withSession(cmd, func(ctx context.Context, s *session, args []string) error {
		reply, err := api.Redeliver(ctx, s.api, args[0])
		if err != nil {
			return err
		}
		delivery := reply.Redeliver.Delivery
		return s.result(delivery, "Delivery %s is %s.", delivery.Id, enumText(delivery.State))
	})
}
