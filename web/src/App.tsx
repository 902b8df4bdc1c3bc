import { QueryClientProvider } from "@tanstack/react-query";
import { lazy, Suspense, useEffect, useState } from "react";
import { Redirect, Route, Router, Switch, useLocation } from "wouter";
import { connect, ConnectionContext } from "./api/connection";
import { ViewerDocument } from "./api/generated";
import { useGraph } from "./api/hooks";
import type { Config } from "./auth/config";
import { keepRenewed } from "./auth/renewal";
import { session } from "./auth/session";
import { SignIn } from "./auth/SignIn";
import { ViewerContext } from "./auth/viewer";
import { Inbox } from "./lists/Inbox";
import { Shell } from "./Shell";
import { NotFound } from "./ui/Page";
import { Boundary, Loaded, Skeleton } from "./ui/states";
import { useStore } from "./ui/store";
import { navigateIfAllowed } from "./workflows/leaving";

const AllTasks = lazy(() => import("./lists/AllTasks"));
const TaskPage = lazy(() => import("./task/TaskPage"));
const NewTask = lazy(() => import("./task/NewTask"));
const WorkflowList = lazy(() => import("./workflows/WorkflowList"));
const WorkflowPage = lazy(() => import("./workflows/WorkflowPage"));
const EditWorkflow = lazy(() => import("./workflows/EditWorkflow"));
const Settings = lazy(() => import("./settings/Settings"));

export function App({ config }: { config: Config }) {
  const { current, ended } = useStore(session);
  // The key gives each session a cache and a socket of its own.
  if (!current) return <SignIn config={config} ended={ended} />;
  return <Connected key={current.id} sessionId={current.id} config={config} />;
}

function Connected({ sessionId, config }: { sessionId: string; config: Config }) {
  const [connection] = useState(() => connect(sessionId));
  useEffect(() => keepRenewed(sessionId), [sessionId]);
  useEffect(() => connection.watch(), [connection]);
  return (
    <ConnectionContext value={connection}>
      <QueryClientProvider client={connection.cache}>
        <Router aroundNav={navigateIfAllowed}>
          <SignedIn config={config} />
        </Router>
      </QueryClientProvider>
    </ConnectionContext>
  );
}

function SignedIn({ config }: { config: Config }) {
  const [path] = useLocation();
  return (
    <Loaded query={useGraph(ViewerDocument, {})}>
      {({ viewer, viewerScopes, space }) => (
        <ViewerContext value={{ ...viewer, scopes: viewerScopes, space: space.name }}>
          <Shell demo={config.demo}>
            {/* The key resets each page, so that nothing typed or seen carries over to another task. */}
            <Boundary key={path}>
              <Suspense fallback={<Skeleton />}>
                <Routes />
              </Suspense>
            </Boundary>
          </Shell>
        </ViewerContext>
      )}
    </Loaded>
  );
}

function Routes() {
  return (
    <Switch>
      <Route path="/" component={Inbox} />
      <Route path="/tasks">
        <AllTasks />
      </Route>
      <Route path="/stuck">
        <AllTasks stuck />
      </Route>
      <Route path="/tasks/:id">{({ id }) => <TaskPage id={decodeURIComponent(id)} />}</Route>
      <Route path="/new/:name?">{({ name }) => <NewTask name={name} />}</Route>
      <Route path="/workflows" component={WorkflowList} />
      <Route path="/workflows/:name">{({ name }) => <WorkflowPage name={name} />}</Route>
      <Route path="/editor/:name?">{({ name }) => <EditWorkflow name={name} />}</Route>
      <Route path="/settings/:section?">{({ section }) => <Settings section={section} />}</Route>
      <Route path="/callback">
        <Redirect to="/" replace />
      </Route>
      <Route>
        <NotFound>The console has no page at this address.</NotFound>
      </Route>
    </Switch>
  );
}
