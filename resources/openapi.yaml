openapi: 3.1.0
info:
  title: Trainyard
  version: "1"
  description: >
    The API under the console and trainctl. A personal server's URL and token are in server.json in its data folder,
    and change at every start. Later versions add members to answers, and values to open sets such as reason codes.
    On a team server, docs/access.md says which role may call what.
servers:
  - url: /api/v1
security:
  - token: []

paths:
  /jobs:
    post:
      operationId: createJob
      summary: Check a job and queue it. Of a sweep, all jobs are queued or none, and the answer is the first.
      parameters:
        - {name: dryRun, in: query, schema: {type: boolean}, description: Only check it. Answers 200 with a plan.}
        - {name: folder, in: query, schema: {type: string}, description: "A job with neither code nor workdir gets a copy of the project that this folder is in. On a team server it runs in the folder."}
        - {name: series, in: query, schema: {type: string}, description: "The name that the job's was made from, if its user gave none."}
        - name: Idempotency-Key
          in: header
          schema: {type: string}
          description: The same key and body give the same job, for as long as that job exists.
      requestBody:
        required: true
        description: A job file of up to 1 MiB, with absolute paths.
        content:
          application/json: {schema: {$ref: "#/components/schemas/JobSpec"}}
          application/yaml: {schema: {$ref: "#/components/schemas/JobSpec"}}
      responses:
        "200": {description: The plan, content: {application/json: {schema: {$ref: "#/components/schemas/Plan"}}}}
        "201": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listJobs
      summary: List jobs, newest first
      parameters:
        - {name: name, in: query, schema: {type: string}, description: The exact name.}
        - {name: project, in: query, schema: {type: string}}
        - {name: status, in: query, schema: {type: string}, description: "Statuses, separated by commas."}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
        - {name: cursor, in: query, schema: {type: string}, description: The `next` of the page before.}
        - {name: group, in: query, schema: {type: string}, description: A sweep's id or name.}
        - {name: series, in: query, schema: {type: string}, description: The jobs and sweeps with this name or this `series`.}
        - {name: deleted, in: query, schema: {type: boolean}, description: List the trash instead.}
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/JobPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}:
    get:
      operationId: getJob
      summary: One job
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteJob
      summary: Move a queued or ended job to the trash for 7 days, with its logs, outputs and checkpoints
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {name: purge, in: query, schema: {type: boolean}, description: "Remove it for good and at once, also from the trash."}
      responses:
        "204": {description: Deleted}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/restore:
    post:
      operationId: restoreJob
      summary: Take a job out of the trash. It gets another name if its own has been taken.
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/rerun:
    post:
      operationId: rerunJob
      summary: Make a new job with the spec, the snapshot and the hidden values of one that has ended
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {name: overwrite, in: query, schema: {type: boolean}, description: "Needed for a job that runs in place, or exports to a fixed path."}
      responses:
        "201": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/batch:
    post:
      operationId: applyBatch
      summary: One action on many jobs. The queue runs once, at the end.
      description: A job that is refused does not keep the others from being changed.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Batch"}}}}
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/BatchResult"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/stop:
    post:
      operationId: stopJob
      summary: Stop a job. It reads `stopping` until none of its processes is left.
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {name: now, in: query, description: "Kill it with no time to save, also if it is already stopping.", schema: {type: boolean}}
        - {name: discardCheckpoints, in: query, description: Remove them once it has stopped., schema: {type: boolean}}
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/activate:
    post:
      operationId: activateJob
      summary: Resume a paused job, or queue a stopped or failed one as a new attempt
      description: A new attempt has a `warning` if the code folder has changed since the snapshot.
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/pause:
    post:
      operationId: pauseJob
      summary: Freeze a running job. Answers once it reads `paused`, or after five seconds.
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/estimate:
    get:
      operationId: getEstimate
      summary: The job's place in the queue, start, duration and cost
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Estimate"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/checkpoints:
    get:
      operationId: listCheckpoints
      summary: The job's checkpoints, newest first
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/CheckpointPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/results:
    get:
      operationId: getResults
      summary: The job's final values, its parameters, and what it ran with
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Results"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/diff:
    get:
      operationId: getDifference
      summary: How the job's code and packages differ from another's
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {name: from, in: query, required: true, schema: {type: string}, description: The other job's id.}
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Difference"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /imports:
    post:
      operationId: importRun
      summary: Make a finished job of a run that Trainyard did not start
      parameters:
        - {name: origin, in: query, required: true, schema: {type: string}, description: The same whenever this run is sent.}
        - {name: name, in: query, schema: {type: string}}
        - {name: place, in: query, schema: {type: string}, description: Where it was found. It becomes the description.}
        - {name: project, in: query, schema: {type: string, default: default}}
      requestBody:
        description: A store of up to 1 GiB, in the format that docs/architecture.md describes.
        content: {application/octet-stream: {}}
      responses:
        "200": {description: It was there already, content: {application/json: {schema: {$ref: "#/components/schemas/ImportedRun"}}}}
        "201": {description: Added, content: {application/json: {schema: {$ref: "#/components/schemas/ImportedRun"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/deliveries:
    get:
      operationId: listDeliveries
      summary: What the job's webhooks have sent or will send, newest first
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 1000}}
        - {name: cursor, in: query, schema: {type: string}, description: The `next` of the page before.}
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/DeliveryPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/export:
    get:
      operationId: exportJob
      summary: A job file that gives the same job again, with its sensitive values masked
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {name: format, in: query, schema: {enum: [yaml, json], default: yaml}}
      responses:
        "200":
          description: The job file
          content:
            application/json: {schema: {$ref: "#/components/schemas/JobSpec"}}
            application/yaml: {schema: {$ref: "#/components/schemas/JobSpec"}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/template:
    get:
      operationId: getJobAsTemplate
      summary: The job as a template, to post to /templates
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200": {$ref: "#/components/responses/Item"}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/footprint:
    get:
      operationId: getFootprint
      summary: What deleting the job would remove and leave
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200": {description: Sizes, content: {application/json: {schema: {$ref: "#/components/schemas/Footprint"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/events:
    get:
      operationId: listEvents
      summary: Status changes, errors found in the log, and warnings about the training, oldest first
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200": {description: Events, content: {application/json: {schema: {$ref: "#/components/schemas/EventPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/metrics:
    get:
      operationId: getMetrics
      summary: CPU, memory and GPU use, through all attempts
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {name: from, in: query, schema: {type: string}, description: ISO 8601 or milliseconds since 1970.}
        - {name: to, in: query, schema: {type: string}, description: By default the job's end or now.}
        - name: points
          in: query
          schema: {type: integer, minimum: 0, maximum: 1000000, default: 2000}
          description: About how many points a series may have. Each stretch keeps its lowest and highest. 0 gives all.
        - {$ref: "#/components/parameters/task"}
      responses:
        "200": {description: Series, content: {application/json: {schema: {$ref: "#/components/schemas/Metrics"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/curves:
    get:
      operationId: getCurves
      summary: The curves of the job's result files and of its log, through all attempts
      parameters:
        - {$ref: "#/components/parameters/id"}
        - name: format
          in: query
          schema: {enum: [json, csv, packed], default: json}
          description: >
            `packed` is the JSON without its points on one line, and then for each point its step (int64), wall time
            and value (doubles), little-endian.
        - {name: tag, in: query, schema: {type: string}, description: Only this tag.}
        - name: points
          in: query
          schema: {type: integer, minimum: 0, default: 0}
          description: About how many points a curve may have. Each stretch keeps its lowest and highest. 0 gives all.
        - {name: since, in: query, schema: {type: string}, description: An earlier `cursor`. Only what has changed is sent.}
        - {name: attempt, in: query, schema: {type: integer, minimum: 1}, description: The curves as they were at the end of this attempt.}
      responses:
        "200":
          description: The curves
          content:
            application/json: {schema: {$ref: "#/components/schemas/Curves"}}
            text/csv: {}
            application/octet-stream: {}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/curves/patterns:
    put:
      operationId: setCurvePatterns
      summary: Replace the job's `curvePatterns`, during or after it
      parameters: [{$ref: "#/components/parameters/id"}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Words"}}}}
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/files:
    get:
      operationId: listFiles
      summary: What is in one of the job's folders
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {name: path, in: query, schema: {type: string}, description: "Starts with code, output or checkpoints."}
        - {name: recursive, in: query, schema: {type: boolean}}
        - {name: results, in: query, schema: {type: boolean}, description: "Only what the job wrote, without the code that it was given."}
      responses:
        "200": {description: Entries, content: {application/json: {schema: {$ref: "#/components/schemas/FilePage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/files/content:
    get:
      operationId: getFile
      summary: The bytes of one of the job's files
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {name: path, in: query, required: true, schema: {type: string}}
        - {name: offset, in: query, schema: {type: integer, minimum: 0}}
        - {name: length, in: query, schema: {type: integer, minimum: 0}}
      responses:
        "200": {description: The bytes, content: {application/octet-stream: {}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/files/download:
    get:
      operationId: downloadFiles
      summary: One of the job's files as it is, or one of its folders as a tar file
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {name: path, in: query, schema: {type: string}}
        - {name: results, in: query, schema: {type: boolean}, description: "Only what the job wrote, without the code that it was given."}
      responses:
        "200": {description: The bytes, content: {application/octet-stream: {}, application/x-tar: {}}}
        default: {$ref: "#/components/responses/Problem"}
  /links/{key}:
    get:
      operationId: followLink
      summary: A log or a checkpoint, by a link that the ModelArts or the TensorOne API has given
      description: 403 once it has expired. It shows only what the member who asked for it may still see.
      security: []
      parameters: [{name: key, in: path, required: true, schema: {type: string}}]
      responses:
        "200": {description: The bytes, content: {"*/*": {}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/logs:
    get:
      operationId: getLog
      summary: The bytes that a task wrote, or the labelled lines of several
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {$ref: "#/components/parameters/attempt"}
        - {$ref: "#/components/parameters/task"}
        - {name: follow, in: query, schema: {type: boolean}, description: Go on until the attempt ends.}
        - {name: offset, in: query, schema: {type: integer}, description: Skip this many bytes of the answer.}
        - {name: grep, in: query, schema: {type: string}, description: Only lines that match this RE2 expression.}
      responses:
        "200": {description: The log, content: {application/octet-stream: {}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/logs/lines:
    get:
      operationId: getLogLines
      summary: Lines of a log by number, as text
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {$ref: "#/components/parameters/attempt"}
        - {$ref: "#/components/parameters/task"}
        - {name: from, in: query, schema: {type: integer, minimum: -1000, default: 1}, description: -1 is the last.}
        - {name: count, in: query, schema: {type: integer, minimum: 0, maximum: 1000, default: 100}}
      responses:
        "200": {description: Lines, content: {application/json: {schema: {$ref: "#/components/schemas/LogPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/logs/search:
    get:
      operationId: searchLog
      summary: Count the matching lines of a whole log, and list up to 2,000 on each side of a line
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {$ref: "#/components/parameters/attempt"}
        - {$ref: "#/components/parameters/task"}
        - {name: q, in: query, required: true, schema: {type: string}, description: Text in any letter case.}
        - {name: regex, in: query, schema: {type: boolean}, description: Take `q` as an RE2 expression.}
        - {name: around, in: query, schema: {type: integer, minimum: 1, default: 1}}
      responses:
        "200": {description: Matches, content: {application/json: {schema: {$ref: "#/components/schemas/LogMatches"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/watch:
    get:
      operationId: watchJob
      summary: Follow one job
      description: >
        `job` carries a Job, at once and at every change. `log`, `metrics`, `events` and `deliveries` say that there
        is more to fetch. `deleted` ends the stream.
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200": {description: Server-sent events, content: {text/event-stream: {}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/terminal:
    get:
      operationId: openTerminal
      summary: A WebSocket to a shell or a command inside a running job
      description: >
        Messages are binary, and the first byte is the channel. To the server: 0 input, 4 resize ("COLUMNS ROWS"),
        5 end of input. From it: 1 output, 2 error output, 3 the exit code in decimal, 6 why the session could not start.
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {$ref: "#/components/parameters/task"}
        - {name: columns, in: query, schema: {type: integer}, description: Without it there are pipes and no terminal.}
        - {name: rows, in: query, schema: {type: integer, default: 24}}
        - name: window
          in: query
          schema: {type: integer, minimum: 1}
          description: Output pauses while this many bytes have not been reported taken, on channel 7, in decimal.
        - {name: command, in: query, schema: {type: array, items: {type: string}}, description: Once for each word.}
        - {name: raw, in: query, schema: {type: boolean}, description: "Without a terminal, leaves secrets unmasked, so that every byte arrives."}
      responses:
        "101": {description: The session}
        default: {$ref: "#/components/responses/Problem"}
  /groups/{id}/stop:
    post:
      operationId: stopSweep
      summary: Stop all jobs of a sweep, without starting any that wait
      parameters: [{name: id, in: path, required: true, schema: {type: string}, description: A job's `group`.}]
      responses:
        "200": {description: Its jobs, content: {application/json: {schema: {$ref: "#/components/schemas/JobPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /queue:
    get:
      operationId: getQueue
      summary: The waiting jobs in their order, and the timeline
      parameters:
        - {$ref: "#/components/parameters/cluster"}
        - {name: limit, in: query, schema: {type: integer, default: 1000}}
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Queue"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /queue/pause:
    post:
      operationId: pauseQueue
      summary: Start no job
      parameters:
        - {$ref: "#/components/parameters/cluster"}
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Queue"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /queue/resume:
    post:
      operationId: resumeQueue
      summary: Start jobs again
      parameters:
        - {$ref: "#/components/parameters/cluster"}
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Queue"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /queue/policy:
    put:
      operationId: setQueuePolicy
      summary: Replace the rules for preemption and time limits
      parameters:
        - {$ref: "#/components/parameters/cluster"}
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/QueuePolicy"}}}}
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Queue"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/move:
    post:
      operationId: moveJob
      summary: Move a waiting job
      description: Give one of the three. Beside another job it becomes as urgent as that. 409 if either has left the queue.
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {name: to, in: query, schema: {enum: [top, up, down, bottom]}, description: Within its own part of the queue.}
        - {name: before, in: query, schema: {type: string}, description: Another job's id.}
        - {name: after, in: query, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Problem"}
  /jobs/{id}/urgent:
    put:
      operationId: makeUrgent
      summary: Make a waiting job the last urgent one
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: makeNormal
      summary: Make a waiting job the first normal one
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Problem"}
  /queue/move:
    post:
      operationId: moveOnCluster
      summary: Move a waiting job of a cluster
      description: On Slurm that is any job, named by its id here or there, as far as your account's rights go. On Kubernetes it is for admins. 403 if the rights do not reach.
      parameters:
        - {$ref: "#/components/parameters/cluster"}
        - {name: job, in: query, required: true, schema: {type: string}}
        - {name: to, in: query, schema: {enum: [top, up, down, bottom]}}
        - {name: before, in: query, schema: {type: string}}
        - {name: after, in: query, schema: {type: string}}
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Queue"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /quotas:
    get:
      operationId: listQuotas
      summary: The quotas, with what is used of them
      parameters:
        - {$ref: "#/components/parameters/cluster"}
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Quotas"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /quotas/projects/{name}:
    put:
      operationId: setProjectQuota
      summary: Replace a project's quota. The name * is each that has none
      parameters:
        - {$ref: "#/components/parameters/name"}
        - {$ref: "#/components/parameters/cluster"}
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Quota"}}}}
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Quota"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteProjectQuota
      summary: Remove a project's quota
      parameters:
        - {$ref: "#/components/parameters/name"}
        - {$ref: "#/components/parameters/cluster"}
      responses:
        "204": {description: Removed}
        default: {$ref: "#/components/responses/Problem"}
  /quotas/members/{name}:
    put:
      operationId: setMemberQuota
      summary: Replace a member's quota. The name * is each that has none
      parameters:
        - {$ref: "#/components/parameters/name"}
        - {$ref: "#/components/parameters/cluster"}
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Quota"}}}}
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Quota"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteMemberQuota
      summary: Remove a member's quota
      parameters:
        - {$ref: "#/components/parameters/name"}
        - {$ref: "#/components/parameters/cluster"}
      responses:
        "204": {description: Removed}
        default: {$ref: "#/components/responses/Problem"}
  /nodes:
    get:
      operationId: listNodes
      summary: The nodes, and the tasks that hold part of them
      parameters:
        - {$ref: "#/components/parameters/cluster"}
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Nodes"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /nodes/{name}/gpus/{index}:
    put:
      operationId: setGpuMode
      summary: Withdraw a GPU, or hand it out in spite of outside processes
      parameters:
        - {$ref: "#/components/parameters/name"}
        - {name: index, in: path, required: true, schema: {type: integer}}
        - {$ref: "#/components/parameters/cluster"}
      requestBody: {required: true, content: {application/json: {schema: {type: object, properties: {mode: {$ref: "#/components/schemas/GpuMode"}}}}}}
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Node"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /usage:
    get:
      operationId: getUsage
      summary: GPU hours and cost
      parameters:
        - {name: by, in: query, schema: {enum: [both, project, member], default: both}}
        - {name: from, in: query, schema: {$ref: "#/components/schemas/Time"}}
        - {name: to, in: query, schema: {$ref: "#/components/schemas/Time"}}
        - {name: project, in: query, schema: {type: string}}
        - {name: cluster, in: query, schema: {type: string}, description: All of them by default.}
        - {name: format, in: query, schema: {enum: [json, csv], default: json}}
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Usage"}}, text/csv: {}}}
        default: {$ref: "#/components/responses/Problem"}
  /disk:
    get:
      operationId: getDisk
      summary: What each job and download takes of the disk
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Disk"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /disk/folder:
    put:
      operationId: chooseJobsFolder
      summary: Choose where new jobs and snapshots lie. The others stay where they are.
      parameters: [{name: path, in: query, required: true, schema: {type: string}}]
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /disk/clean-up:
    post:
      operationId: cleanUp
      summary: Remove ended jobs and unused downloads for good. A job whose export failed stays.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/CleanUp"}}}}
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/CleanUp"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /tokens:
    get:
      operationId: listTokens
      summary: Your tokens, or all for an admin, newest first, without their secrets
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Tokens"}}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: createToken
      summary: Make an API token. Only this answer has its secret
      description: 403 if the caller uses an API token.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/TokenRequest"}}}}
      responses:
        "201": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Token"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /tokens/{name}:
    delete:
      operationId: revokeToken
      summary: End a token, and close its open streams
      parameters:
        - {$ref: "#/components/parameters/name"}
        - {name: member, in: query, schema: {type: string}, description: "Whose it is, for an admin."}
      responses:
        "204": {description: Revoked}
        default: {$ref: "#/components/responses/Problem"}
  /sign-in:
    post:
      operationId: signIn
      summary: Trade a password for a token, which lasts 30 days
      description: 429, with Retry-After, after too many wrong tries. 409 on a personal server.
      security: []
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/SignIn"}}}}
      responses:
        "201": {description: Signed in, content: {application/json: {schema: {$ref: "#/components/schemas/Token"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /sign-out:
    post:
      operationId: signOut
      summary: Revoke the sign-in that makes this call
      responses:
        "204": {description: Signed out}
        default: {$ref: "#/components/responses/Problem"}
  /password:
    put:
      operationId: changePassword
      summary: Change your password, and end your other sign-ins
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/PasswordChange"}}}}
      responses:
        "204": {description: Changed}
        default: {$ref: "#/components/responses/Problem"}
  /members:
    get:
      operationId: listMembers
      summary: The members, by name
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Members"}}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: addMember
      summary: Add a member. Only this answer has their first password
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Member"}}}}
      responses:
        "201": {description: Added, content: {application/json: {schema: {$ref: "#/components/schemas/Member"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /members/{name}:
    get:
      operationId: getMember
      summary: One member
      parameters: [{$ref: "#/components/parameters/name"}]
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Member"}}}}
        default: {$ref: "#/components/responses/Problem"}
    patch:
      operationId: changeMember
      summary: Change the keys that are given. `roles` is replaced as a whole
      parameters: [{$ref: "#/components/parameters/name"}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Member"}}}}
      responses:
        "200": {description: Changed, content: {application/json: {schema: {$ref: "#/components/schemas/Member"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /members/{name}/reset-password:
    post:
      operationId: resetPassword
      summary: Make a new password, and revoke the member's tokens
      parameters: [{$ref: "#/components/parameters/name"}]
      responses:
        "200": {description: With the password, content: {application/json: {schema: {$ref: "#/components/schemas/Member"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /paths:
    get:
      operationId: listPath
      summary: Up to 10,000 entries of a folder on the server's disk or a cluster's, as your account sees it
      parameters:
        - {name: path, in: query, schema: {type: string}, description: "By default ~, your home."}
        - {$ref: "#/components/parameters/cluster"}
      responses:
        "200": {description: With full paths, content: {application/json: {schema: {$ref: "#/components/schemas/FilePage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /paths/content:
    put:
      operationId: uploadPiece
      summary: Write a file, or one piece of it, to the server's disk or a cluster's, as your account
      description: >
        A piece that does not start at the end of what the server has is passed over, so go on from the `bytes` of each
        answer. The file appears once it is whole. One that has this size and time already counts as complete.
      requestBody: {description: Up to 8 MiB, content: {application/octet-stream: {}}}
      parameters:
        - {name: path, in: query, schema: {type: string}, description: "Missing folders are made."}
        - {name: offset, in: query, schema: {type: integer, default: 0}, description: "Where the piece starts."}
        - {name: size, in: query, schema: {type: integer}, description: "Of the whole file. By default the body's."}
        - {name: modifiedAt, in: query, schema: {$ref: "#/components/schemas/Time"}, description: "Of the original."}
        - {name: executable, in: query, schema: {type: boolean}, description: "Mode 0755, not 0644."}
        - {name: private, in: query, schema: {type: boolean}, description: "Only you can read it."}
        - {$ref: "#/components/parameters/cluster"}
      responses:
        "200": {description: What the server has, content: {application/json: {schema: {$ref: "#/components/schemas/UploadState"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /audit:
    get:
      operationId: listAudit
      summary: The audit log, newest first
      parameters:
        - {name: limit, in: query, schema: {type: integer, default: 100, maximum: 1000}}
        - {name: cursor, in: query, schema: {type: string}, description: The `next` of the page before.}
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Audit"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /webhooks/test:
    post:
      operationId: testWebhook
      summary: Send one signed test message, and say how that went
      parameters:
        - {$ref: "#/components/parameters/project"}
        - {name: job, in: query, description: One of your own jobs. A masked address is looked up there., schema: {type: string}}
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Webhook"}}}}
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/Delivery"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /webhooks/key:
    get:
      operationId: getWebhookKey
      summary: The key that signs your deliveries
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/WebhookKey"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /tools:
    get:
      operationId: listTools
      summary: The programs that a viewer can run
      responses:
        "200": {description: Tools, content: {application/json: {schema: {$ref: "#/components/schemas/ToolPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /viewers:
    get:
      operationId: listViewers
      summary: Your viewers whose links are valid
      responses:
        "200": {description: Viewers, content: {application/json: {schema: {$ref: "#/components/schemas/ViewerPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: openViewer
      summary: Make a link to a tool, and start that. The same request gives the same link, and renews it.
      parameters: [&wait {name: wait, in: query, schema: {type: boolean}, description: Answer when it is no longer starting.}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [jobs]
              properties:
                jobs: {$ref: "#/components/schemas/Words"}
                tool: {type: string, default: tensorboard}
                folder: {type: string, description: A path of each job's files. By default its own event files.}
                port: {type: integer, description: For the tool `port`.}
                start: {type: boolean, default: true, description: Otherwise it starts when its link is followed.}
                allowShared: {type: boolean, description: Start it even where other accounts could reach it.}
      responses:
        "201": {description: The viewer, content: {application/json: {schema: {$ref: "#/components/schemas/Viewer"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /viewers/{id}:
    get:
      operationId: getViewer
      summary: One viewer
      parameters: [&viewerId {name: id, in: path, required: true, schema: {type: string}}, *wait]
      responses:
        "200": {description: The viewer, content: {application/json: {schema: {$ref: "#/components/schemas/Viewer"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: stopViewer
      summary: Stop a viewer, and void its link
      parameters: [*viewerId]
      responses:
        "204": {description: Stopped}
        default: {$ref: "#/components/responses/Problem"}
  /watch:
    get:
      operationId: watch
      summary: One snapshot of all jobs, then numbered changes
      description: >
        A snapshot is `snapshot`, `machine` (a Machine), `jobs` (arrays of summaries) and `ready`. A summary is a Job
        without its spec, tasks, attempts, command line and folders. The changes are `job` (a summary), `deleted`
        (`{id}`), `machine`, `library`, `queue`, `audit`, `members` and `viewers` (fetch them again), `clusters` and `stopping`.
        It has only the jobs of your projects, and begins anew with a snapshot when those change.
        A client that sends Last-Event-ID gets `resumed`
        and the changes since, or a new snapshot if they are no longer kept. A comment is sent every five seconds.
        With 500 clients on it, the next gets 429.
      parameters: [{name: Last-Event-ID, in: header, schema: {type: string}}]
      responses:
        "200": {description: Server-sent events, content: {text/event-stream: {}}}
        default: {$ref: "#/components/responses/Problem"}
  /snapshots:
    post:
      operationId: uploadSnapshot
      summary: Upload code, for a job's `snapshot`. It may be removed if no job uses it within a day.
      parameters:
        - {name: upload, in: query, schema: {type: string}, description: "In place of a body, a tar file in the server's `uploads`."}
      requestBody:
        description: A tar file, plain or gzipped, of up to 500 MiB and 100,000 files.
        content: {application/x-tar: {}}
      responses:
        "201": {description: Stored, content: {application/json: {schema: {$ref: "#/components/schemas/Snapshot"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /free-name:
    get:
      operationId: getFreeName
      summary: The name if it is free, or else the next free one like it
      parameters:
        - {name: name, in: query, required: true, schema: {type: string}}
        - {name: project, in: query, schema: {type: string, default: default}}
      responses:
        "200": {description: A name, content: {application/json: {schema: {$ref: "#/components/schemas/FreeName"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /library:
    get:
      operationId: getLibrary
      summary: Every item of every kind
      responses: &items
        "200": {description: Items, content: {application/json: {schema: {$ref: "#/components/schemas/LibraryPage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /environments/discover:
    post:
      operationId: discoverEnvironments
      summary: Look for venv and conda environments on the server's computer. Adds and returns the new ones.
      responses: *items
  /data/test:
    post:
      operationId: testDataSource
      summary: Try to reach a data source, which need not be saved
      requestBody: &itemBody
        required: true
        description: An item as the API gives it, or flat, with the keys of its part of a job at the top. Paths are absolute.
        content:
          application/json: {schema: {type: object}, example: {name: torch, kind: conda, path: /opt/envs/torch}}
          application/yaml: {schema: {type: object}}
      responses:
        "200": {description: The outcome, content: {application/json: {schema: {$ref: "#/components/schemas/ConnectionTest"}}}}
        default: {$ref: "#/components/responses/Problem"}
  # Each kind of item has the same seven operations.
  /projects:
    get:
      operationId: listProjects
      summary: &listItems List the items. With a project, only those that it can use.
      parameters: &listParameters [{$ref: "#/components/parameters/project"}]
      responses: *items
    post:
      operationId: createProject
      summary: &createItem Create an item
      parameters: &createParameters [{$ref: "#/components/parameters/dryRun"}]
      requestBody: *itemBody
      responses: &saved
        "200": {$ref: "#/components/responses/Item"}
        "201": {$ref: "#/components/responses/Item"}
        default: {$ref: "#/components/responses/Problem"}
  /projects/{name}:
    get:
      operationId: getProject
      summary: &getItem One item
      parameters: &itemParameters [{$ref: "#/components/parameters/name"}, {$ref: "#/components/parameters/project"}]
      responses: &item
        "200": {$ref: "#/components/responses/Item"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: replaceProject
      summary: &replaceItem Replace an item. An old `revision` is refused. A credential without a `secret` keeps its own.
      parameters: &replaceParameters
        - {$ref: "#/components/parameters/name"}
        - {$ref: "#/components/parameters/project"}
        - {$ref: "#/components/parameters/dryRun"}
      requestBody: *itemBody
      responses: *item
    delete:
      operationId: deleteProject
      summary: &deleteItem Delete an item, unless something depends on it
      parameters: *itemParameters
      responses: &deleted
        "204": {description: Deleted}
        default: {$ref: "#/components/responses/Problem"}
  /projects/{name}/duplicate:
    post:
      operationId: duplicateProject
      summary: &duplicateItem Copy an item
      parameters: &duplicateParameters
        - {$ref: "#/components/parameters/name"}
        - {$ref: "#/components/parameters/project"}
        - {name: newName, in: query, schema: {type: string}, description: By default a free one.}
        - {name: toProject, in: query, schema: {type: string}, description: Empty for all. By default the original's.}
      responses: &duplicated
        "201": {$ref: "#/components/responses/Item"}
        default: {$ref: "#/components/responses/Problem"}
  /projects/{name}/uses:
    get:
      operationId: getProjectUses
      summary: &getUses The items and the jobs that use an item
      parameters: *itemParameters
      responses: &uses
        "200": {description: Its users, content: {application/json: {schema: {$ref: "#/components/schemas/ItemUses"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /templates:
    get: {operationId: listTemplates, summary: *listItems, parameters: *listParameters, responses: *items}
    post: {operationId: createTemplate, summary: *createItem, parameters: *createParameters, requestBody: *itemBody, responses: *saved}
  /templates/{name}:
    get: {operationId: getTemplate, summary: *getItem, parameters: *itemParameters, responses: *item}
    put: {operationId: replaceTemplate, summary: *replaceItem, parameters: *replaceParameters, requestBody: *itemBody, responses: *item}
    delete: {operationId: deleteTemplate, summary: *deleteItem, parameters: *itemParameters, responses: *deleted}
  /templates/{name}/duplicate:
    post: {operationId: duplicateTemplate, summary: *duplicateItem, parameters: *duplicateParameters, responses: *duplicated}
  /templates/{name}/uses:
    get: {operationId: getTemplateUses, summary: *getUses, parameters: *itemParameters, responses: *uses}
  /environments:
    get: {operationId: listEnvironments, summary: *listItems, parameters: *listParameters, responses: *items}
    post: {operationId: createEnvironment, summary: *createItem, parameters: *createParameters, requestBody: *itemBody, responses: *saved}
  /environments/{name}:
    get: {operationId: getEnvironment, summary: *getItem, parameters: *itemParameters, responses: *item}
    put: {operationId: replaceEnvironment, summary: *replaceItem, parameters: *replaceParameters, requestBody: *itemBody, responses: *item}
    delete: {operationId: deleteEnvironment, summary: *deleteItem, parameters: *itemParameters, responses: *deleted}
  /environments/{name}/duplicate:
    post: {operationId: duplicateEnvironment, summary: *duplicateItem, parameters: *duplicateParameters, responses: *duplicated}
  /environments/{name}/uses:
    get: {operationId: getEnvironmentUses, summary: *getUses, parameters: *itemParameters, responses: *uses}
  /compute:
    get: {operationId: listComputeSizes, summary: *listItems, parameters: *listParameters, responses: *items}
    post: {operationId: createComputeSize, summary: *createItem, parameters: *createParameters, requestBody: *itemBody, responses: *saved}
  /compute/{name}:
    get: {operationId: getComputeSize, summary: *getItem, parameters: *itemParameters, responses: *item}
    put: {operationId: replaceComputeSize, summary: *replaceItem, parameters: *replaceParameters, requestBody: *itemBody, responses: *item}
    delete: {operationId: deleteComputeSize, summary: *deleteItem, parameters: *itemParameters, responses: *deleted}
  /compute/{name}/duplicate:
    post: {operationId: duplicateComputeSize, summary: *duplicateItem, parameters: *duplicateParameters, responses: *duplicated}
  /compute/{name}/uses:
    get: {operationId: getComputeSizeUses, summary: *getUses, parameters: *itemParameters, responses: *uses}
  /data:
    get: {operationId: listDataSources, summary: *listItems, parameters: *listParameters, responses: *items}
    post: {operationId: createDataSource, summary: *createItem, parameters: *createParameters, requestBody: *itemBody, responses: *saved}
  /data/{name}:
    get: {operationId: getDataSource, summary: *getItem, parameters: *itemParameters, responses: *item}
    put: {operationId: replaceDataSource, summary: *replaceItem, parameters: *replaceParameters, requestBody: *itemBody, responses: *item}
    delete: {operationId: deleteDataSource, summary: *deleteItem, parameters: *itemParameters, responses: *deleted}
  /data/{name}/duplicate:
    post: {operationId: duplicateDataSource, summary: *duplicateItem, parameters: *duplicateParameters, responses: *duplicated}
  /data/{name}/uses:
    get: {operationId: getDataSourceUses, summary: *getUses, parameters: *itemParameters, responses: *uses}
  /credentials:
    get: {operationId: listCredentials, summary: *listItems, parameters: *listParameters, responses: *items}
    post: {operationId: createCredential, summary: *createItem, parameters: *createParameters, requestBody: *itemBody, responses: *saved}
  /credentials/{name}:
    get: {operationId: getCredential, summary: *getItem, parameters: *itemParameters, responses: *item}
    put: {operationId: replaceCredential, summary: *replaceItem, parameters: *replaceParameters, requestBody: *itemBody, responses: *item}
    delete: {operationId: deleteCredential, summary: *deleteItem, parameters: *itemParameters, responses: *deleted}
  /credentials/{name}/duplicate:
    post: {operationId: duplicateCredential, summary: *duplicateItem, parameters: *duplicateParameters, responses: *duplicated}
  /credentials/{name}/uses:
    get: {operationId: getCredentialUses, summary: *getUses, parameters: *itemParameters, responses: *uses}
  /clusters:
    get: {operationId: listClusters, summary: *listItems, parameters: *listParameters, responses: *items}
    post: {operationId: createCluster, summary: *createItem, parameters: *createParameters, requestBody: *itemBody, responses: *saved}
  /clusters/{name}:
    get: {operationId: getCluster, summary: *getItem, parameters: *itemParameters, responses: *item}
    put: {operationId: replaceCluster, summary: *replaceItem, parameters: *replaceParameters, requestBody: *itemBody, responses: *item}
    delete: {operationId: deleteCluster, summary: *deleteItem, parameters: *itemParameters, responses: *deleted}
  /clusters/{name}/duplicate:
    post: {operationId: duplicateCluster, summary: *duplicateItem, parameters: *duplicateParameters, responses: *duplicated}
  /clusters/{name}/uses:
    get: {operationId: getClusterUses, summary: *getUses, parameters: *itemParameters, responses: *uses}
  /cluster-status:
    get:
      operationId: listClusterStatuses
      summary: Each cluster as your account last found it. It does not connect
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/ClusterStatuses"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /clusters/{name}/status:
    get:
      operationId: getClusterStatus
      summary: One cluster. If it has never been tried, this connects first
      parameters: [{$ref: "#/components/parameters/name"}]
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/ClusterStatus"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /clusters/{name}/test:
    post:
      operationId: testCluster
      summary: Connect, and check each step. Answers when the steps are over, or when ssh has a `prompt`
      parameters: [{$ref: "#/components/parameters/name"}]
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/ClusterStatus"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /clusters/{name}/answer:
    post:
      operationId: answerPrompt
      summary: Answer ssh's question, and go on with the test. The answer is not stored
      parameters: [{$ref: "#/components/parameters/name"}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/PromptAnswer"}}}}
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/ClusterStatus"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /ssh-hosts:
    get:
      operationId: listSshHosts
      summary: The hosts of your account's ssh configuration
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/SshHosts"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /kube-contexts:
    get:
      operationId: listKubeContexts
      summary: The contexts of your account's kubeconfig
      parameters:
        - {name: kubeconfig, in: query, schema: {type: string}, description: Another file than the usual one.}
      responses:
        "200": {description: The answer, content: {application/json: {schema: {$ref: "#/components/schemas/KubeContexts"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /environments/{name}/build:
    post:
      operationId: buildEnvironment
      summary: Start a job that builds the environment on a Slurm cluster, and make that its location there
      parameters:
        - {$ref: "#/components/parameters/name"}
        - {$ref: "#/components/parameters/cluster"}
        - {$ref: "#/components/parameters/project"}
      requestBody: {required: true, description: An environment.yml, content: {application/yaml: {schema: {type: object}}}}
      responses:
        "201": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Problem"}
  /server:
    get:
      operationId: getServer
      summary: The server and its computer
      responses:
        "200": {description: The server, content: {application/json: {schema: {$ref: "#/components/schemas/Server"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /server/stop:
    post:
      operationId: stopServer
      summary: Stop the server. Running jobs go on.
      responses:
        "204": {description: Stopping}
        default: {$ref: "#/components/responses/Problem"}
  /server/backup:
    get:
      operationId: getBackupProgress
      summary: How far the backup to this path is. 404 unless it is being made.
      parameters: [{name: path, in: query, required: true, schema: {type: string}}]
      responses:
        "200": {description: The progress, content: {application/json: {schema: {$ref: "#/components/schemas/BackupProgress"}}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: backUpServer
      summary: Copy the server's data to a new folder on its computer. The answer comes once all is on disk.
      parameters:
        - {name: path, in: query, required: true, schema: {type: string}}
        - {name: withoutClusters, in: query, description: Leave out the results that lie on clusters, schema: {type: boolean}}
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /openapi.yaml:
    get:
      operationId: getOpenApi
      summary: This file
      responses:
        "200": {description: The file, content: {application/yaml: {}}}
        default: {$ref: "#/components/responses/Problem"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string, pattern: "^j-[0-9a-f]{12}$"}}
    attempt: {name: attempt, in: query, schema: {type: integer, minimum: 1}, description: By default the latest.}
    task: {name: task, in: query, schema: {type: string}, description: "By default all for logs and metrics, and the first for a terminal."}
    name: {name: name, in: path, required: true, schema: {type: string}}
    project: {name: project, in: query, schema: {type: string}, description: Its own item hides a shared one of that name.}
    cluster: {name: cluster, in: query, schema: {type: string, default: local}}
    dryRun: {name: dryRun, in: query, schema: {type: boolean}, description: Only check it. Answers 200.}
  responses:
    Item:
      description: The item
      content: {application/json: {schema: {$ref: "#/components/schemas/LibraryItem"}}}
    Job:
      description: The job
      content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
    Problem:
      description: An RFC 9457 problem, with the status 400, 401, 403, 404, 405, 409, 413, 422, 429, 500, 503 or 507
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
  schemas:
    Status:
      enum: [queued, preparing, running, paused, stopping, stopped, completed, failed]
    ReasonCode:
      type: string
      examples: [unknown, submitted, waiting_for_resources, waiting_in_line, preparing, running, stop_requested, stopped,
        completed, exit_code, signal, out_of_memory, cuda_out_of_memory, missing_module, missing_file, missing_command,
        python_exception, time_limit, start_failed, runner_lost, rebooted, never_fits, disk_full, data_failed, pull_failed,
        exporting, export_failed, paused, ending, restarting, backoff, cost_limit, queue_paused, quota, gpu_withdrawn,
        preempted, node_failed, cancelled, held, evicted, damaged, imported, build_failed, idle]
    Time: {type: string, format: date-time}
    OptionalTime: {type: [string, "null"], format: date-time}
    Scalar: {type: [string, number, boolean], description: Passed on as it was typed.}
    Words: {type: array, items: {type: string}}
    Locations:
      description: By cluster, the path there. Without one it is the same as on the server.
      type: object
      additionalProperties: {type: string}
    DataSource:
      description: A library name, a path, a URL, or these keys.
      type: [string, object]
      properties:
        name: {type: string}
        kind: {enum: [path, http, git, s3, gcs, pvc, nfs]}
        path: {type: string}
        url: {type: string}
        checksum: {type: string}
        unpack: {type: boolean}
        unpackLimit: {type: string}
        copy: {type: boolean, description: "Of a path: the job gets a copy of its own."}
        ref: {type: string}
        endpoint: {type: string}
        region: {type: string}
        credential: {type: string}
        format: {type: string}
        mountAt: {type: string}
        input: {type: string}
        locations: {$ref: "#/components/schemas/Locations"}
    Compute:
      type: [string, object]
      properties:
        name: {type: string}
        cpus: {type: [number, string], default: 1}
        memory: {type: string, examples: [8GiB]}
        gpus: {type: integer, default: 0}
        gpuType: {type: string}
        sharedMemory: {type: string}
        storage: {type: string}
        nodeNames: {$ref: "#/components/schemas/Words"}
        pricePerHour: {type: number}
        storagePrice: {type: number, description: Of one GiB of `storage` for a month.}
    Webhook:
      type: [string, object]
      properties:
        url: {type: string}
        events: {type: array, items: {enum: [job_started, epoch_completed, job_completed, job_failed]}}
        credential: {type: string, description: Its secret signs instead of the owner's key.}
    JobSpec:
      description: The job file. In a stored job, the template and the library's names are resolved.
      type: object
      properties:
        name: {type: string, minLength: 1, maxLength: 100}
        description: {type: string}
        project: {type: string, default: default}
        template: {type: string}
        cluster: {type: string, default: local}
        environment:
          type: [string, object]
          properties:
            name: {type: string}
            kind: {enum: [host, venv, conda, container, recipe]}
            path: {type: string}
            image: {type: string}
            recipe: {type: string, description: "A file of the job's code, such as uv.lock."}
            pip: {$ref: "#/components/schemas/Words"}
            pullPolicy: {enum: [IfNotPresent, Always, Never]}
            credential: {type: string}
            runtime: {enum: [podman, docker, apptainer]}
            locations: {$ref: "#/components/schemas/Locations"}
        framework: {enum: [custom, pytorch, tensorflow, huggingface, mxnet, caffe, paddlepaddle]}
        baseModel: {type: string}
        code: {type: string, description: "Without `snapshot`, a git URL or a folder on the server's computer."}
        snapshot: {type: string}
        commit: {type: string}
        link: {$ref: "#/components/schemas/Words"}
        startIn: {type: string, description: The sub-folder of the code in which the command starts.}
        workdir: {type: string}
        command: {type: [string, array], items: {$ref: "#/components/schemas/Scalar"}}
        startupFile: {type: string}
        parameters: {type: object, description: In order. Null is a bare flag.}
        parameterStyle: {enum: [equals, space, hydra, none], default: equals}
        sweep: {type: object, description: A list of values for each swept parameter.}
        sensitive: {$ref: "#/components/schemas/Words"}
        env:
          type: object
          additionalProperties:
            anyOf: [{$ref: "#/components/schemas/Scalar"}, {type: object, properties: {credential: {type: string}}}]
        shell:
          type: object
          description: Of the shell that submits the job. The variables are stored encrypted, and no answer has them.
          properties:
            variables: {type: array, items: {type: string}, description: As NAME=VALUE.}
            umask: {type: integer, minimum: 0}
            job: {type: string, description: "In place of the other two: one of your own jobs, whose shell and masked secrets this one gets."}
        compute: {$ref: "#/components/schemas/Compute"}
        slurm:
          type: object
          properties:
            partition: {type: string}
            account: {type: string}
            qos: {type: string}
            constraint: {type: string}
            nodes: {type: integer, minimum: 1, description: Over how many the tasks are spread.}
            setup: {type: [string, array], items: {type: string}, description: Shell lines that run before the job.}
            options: {type: [string, array], items: {type: string}, description: Further long options of sbatch.}
        kubernetes:
          type: object
          additionalProperties: false
          properties:
            priorityClass: {type: string}
            queue: {type: string, description: Of Kueue.}
            pullSecret: {type: string}
            runtimeClass: {type: string}
            nodeSelector: {type: array, items: {type: string}, description: Each as label=value.}
            tolerations: {type: array, items: {type: string}, description: "Each as key, key=value, or either with :Effect."}
        deployment:
          type: [string, object]
          properties:
            type: {enum: [single, master-worker, ps-worker, server-worker, collective, mpi], default: single}
            workers: {type: integer, description: Without the master or the chief.}
            servers: {type: integer}
            chief: {type: boolean}
            masterPort: {type: integer}
            compute: {type: object, additionalProperties: {$ref: "#/components/schemas/Compute"}, description: By role.}
        data: {type: array, items: {$ref: "#/components/schemas/DataSource"}}
        outputs:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              description: {type: string}
              from: {type: string}
              to: {$ref: "#/components/schemas/DataSource"}
              at: {type: string, description: "Its folder at the destination, in place of JOBNAME_ID/NAME."}
              every: {type: string, default: 1m}
        tensorboard: {type: boolean, default: false}
        logdir: {type: string}
        curvePatterns: {$ref: "#/components/schemas/Words"}
        firstCurves: {$ref: "#/components/schemas/Words"}
        urgent: {type: boolean, default: false}
        preemptible: {type: boolean, default: false}
        maxRestarts: {type: integer, default: 0, maximum: 100}
        backoffLimit: {type: integer, default: 0, maximum: 100}
        stopGrace: {type: string, default: 30s}
        timeLimit: {type: string, examples: [12h]}
        idleTimeout: {type: string, examples: [1h]}
        costLimit: {type: number}
        checkpoints:
          type: [boolean, object]
          properties:
            enabled: {type: boolean, default: true}
            frequency: {enum: [epoch, hour, step], default: epoch}
            keep: {type: integer, minimum: 1}
            from: {type: string, description: "A path, `job:NAME`, or `job:NAME/CHECKPOINT`."}
        resume: {$ref: "#/components/schemas/Words"}
        filesFrom: {type: string, description: "The folder of another job, whose results this one starts with as copies."}
        webhooks: {type: array, items: {$ref: "#/components/schemas/Webhook"}}
    Resources:
      type: object
      properties: {cpus: {type: number}, memoryBytes: {type: integer}, gpus: {type: integer}}
    Task:
      type: object
      properties:
        name: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        node: {type: string}
        gpus: {type: array, items: {type: integer}, description: As nvidia-smi numbers them.}
        pid: {type: [integer, "null"]}
        exitCode: {type: [integer, "null"]}
        signal: {type: string, description: "Such as SIGKILL, or empty."}
        port: {type: integer, description: "Where a task of ps-worker or collective listens, or 0."}
    Attempt:
      type: object
      properties:
        number: {type: integer}
        status: {$ref: "#/components/schemas/Status"}
        reason: {type: string}
        reasonCode: {$ref: "#/components/schemas/ReasonCode"}
        reasonProgress: {type: [number, "null"], description: "Of a download or a pull, from 0 to 1."}
        warning: {type: string}
        health: {type: string, description: The message of its latest `health` event.}
        queuedAt: {$ref: "#/components/schemas/Time"}
        startedAt: {$ref: "#/components/schemas/OptionalTime"}
        endedAt: {$ref: "#/components/schemas/OptionalTime"}
        tasks: {type: array, items: {$ref: "#/components/schemas/Task"}}
        origin: {enum: [user, restart, retry, preemption]}
        notBefore: {$ref: "#/components/schemas/OptionalTime", description: Of a retry.}
        runningAt: {$ref: "#/components/schemas/OptionalTime"}
        masterPort: {type: integer}
        pauseRequested: {type: boolean}
        decidingTask: {type: string, description: "Whose exit code is the attempt's, if there are several tasks."}
        handedAt: {$ref: "#/components/schemas/OptionalTime", description: Since when a cluster may have it.}
        schedulerId: {type: string, description: "Its id in Slurm, the start of its Kubernetes objects' names, or empty."}
        expectedStart: {$ref: "#/components/schemas/OptionalTime", description: Slurm's estimate.}
        skipsGrace: {type: boolean, description: Its Stop kills at once.}
        discardsCheckpoints: {type: boolean, description: They are still to be removed.}
        ranMs: {type: [integer, "null"], description: "How long it ran, by its runners' steady clocks. Set at its end."}
        heldMs: {type: [integer, "null"], description: "The same, with its preparation and exports."}
        stoppedWithSweep: {type: boolean, description: It was stopped by a Stop of its whole sweep.}
        wasRestored: {type: boolean, description: A cluster had it at a backup that was restored since. No retry follows it.}
        lastOutput: {type: string, description: Set when the next attempt begins. The job has that of the latest.}
        progress: {anyOf: [{$ref: "#/components/schemas/Progress"}, {type: "null"}], description: The same.}
    Job:
      type: object
      required: [id, name, project, owner, status, reason, reasonCode, stale, exitCode, attempt, tasks, spec]
      properties:
        id: {type: string}
        name: {type: string}
        description: {type: string}
        project: {type: string}
        owner: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        reason: {type: string, description: A sentence for people. Its wording may change.}
        reasonCode: {$ref: "#/components/schemas/ReasonCode"}
        reasonProgress: {type: [number, "null"], description: "Of a download or a pull, from 0 to 1."}
        stale: {type: boolean, description: Whether the job's cluster is out of reach. Never so for a local job.}
        exitCode: {type: [integer, "null"], description: Null unless the task exited. For a signal see its task.}
        attempt: {type: integer}
        cluster: {type: string}
        environment: {type: string}
        resources: {$ref: "#/components/schemas/Resources", description: Of all tasks.}
        gpuType: {type: string}
        createdAt: {$ref: "#/components/schemas/Time"}
        listedAt: {$ref: "#/components/schemas/Time", description: "Sort by this for the order of submission, which holds when the clock is set back."}
        startedAt: {$ref: "#/components/schemas/OptionalTime"}
        endedAt: {$ref: "#/components/schemas/OptionalTime"}
        lastOutput: {type: string}
        commandLine: {type: string}
        workFolder: {type: string}
        outputFolder: {type: string}
        checkpointFolder: {type: string}
        progress: {$ref: "#/components/schemas/Progress"}
        group: {type: string, description: "The id of its sweep, or empty."}
        groupName: {type: string}
        health: {type: string, description: Of the latest attempt.}
        taskCount: {type: integer}
        urgent: {type: boolean}
        tasks: {type: array, items: {$ref: "#/components/schemas/Task"}, description: Of the latest attempt.}
        attempts: {type: array, items: {$ref: "#/components/schemas/Attempt"}}
        spec: {$ref: "#/components/schemas/JobSpec"}
        account: {type: string, description: "On a team server, the Unix account that it runs as."}
        external: {type: boolean, description: It was started with plain sbatch.}
        schedulerId: {type: string, description: Of the latest attempt.}
        engine: {enum: [local, slurm, kubernetes]}
        clusterFolder: {type: string, description: Its folder on a cluster.}
        stoppedWithSweep: {type: boolean, description: Of the latest attempt.}
        series: {type: string, description: "The name that its own was made from, such as `train` for `train-2`, or empty."}
        volume: {type: string, description: "On Kubernetes, the claim that has its folder, or empty."}
        rerunOf: {type: string, description: "The id of the job that it runs again, or empty."}
        deletedAt: {$ref: "#/components/schemas/OptionalTime", description: Set while it is in the trash.}
        purgeAt: {$ref: "#/components/schemas/OptionalTime", description: When the trash removes it for good.}
    Batch:
      type: object
      required: [action, jobs]
      properties:
        action: {enum: [stop, pause, activate, rerun, delete, restore, purge]}
        jobs: {type: array, maxItems: 50000, items: {type: string}, description: Ids of jobs and of sweeps.}
        now: {type: boolean, description: "For `stop`, and not for a sweep."}
        discardCheckpoints: {type: boolean, description: The same.}
        brief: {type: boolean, description: Leave `items` empty.}
        overwrite: {type: boolean, description: "For `rerun`, as in its own route."}
    BatchMessage:
      type: object
      properties:
        id: {type: string}
        name: {type: string, description: Empty if the id is unknown.}
        message: {type: string}
        code: {type: string, description: "Of a refusal, as in a problem."}
        errors: {type: array, items: {type: object}, description: "Of a refusal, as in a problem."}
    BatchResult:
      type: object
      properties:
        ids: {type: array, items: {type: string}, description: "The jobs that were changed or, for `rerun`, made. `stop` and `pause` list all jobs of a sweep."}
        items: {type: array, items: {$ref: "#/components/schemas/Job"}, description: The same jobs.}
        refusals: {type: array, items: {$ref: "#/components/schemas/BatchMessage"}}
        warnings: {type: array, items: {$ref: "#/components/schemas/BatchMessage"}}
    JobPage:
      type: object
      required: [items, next]
      properties: {items: {type: array, items: {$ref: "#/components/schemas/Job"}}, next: {type: [string, "null"]}}
    Plan:
      type: object
      properties:
        spec: {$ref: "#/components/schemas/JobSpec"}
        commandLine: {type: string}
        wait: {type: [string, "null"], description: "Why it would not start at once. On a cluster, only what Trainyard itself would hold it back for."}
        sweep:
          description: Each job of a sweep. The spec is that of the first.
          type: array
          items: {type: object, properties: {name: {type: string}, commandLine: {type: string}}}
        warning: {type: string, description: Such as that the environment lacks a package of the template's.}
        estimate: {$ref: "#/components/schemas/Estimate"}
        script: {type: string, description: "On Slurm the batch script, and on Kubernetes the manifests."}
        resume: {$ref: "#/components/schemas/Words"}
        modelMemory: {type: [integer, "null"], description: "Estimated bytes of llm-finetuning on each GPU, or in memory without one."}
    Cost:
      type: [object, "null"]
      properties: {gpu: {type: number, description: Of the compute.}, storage: {type: number}, total: {type: number}}
    Estimate:
      description: What is not known is null.
      type: object
      properties:
        queuePosition: {type: [integer, "null"], description: From 1. Null for a job that does not wait.}
        startsAt: {$ref: "#/components/schemas/OptionalTime"}
        durationSeconds: {type: [integer, "null"], description: Of the latest attempt.}
        basis: {enum: [unknown, earlier_jobs, progress, time_limit, cost_limit, measured]}
        cost: {$ref: "#/components/schemas/Cost", description: "Of all attempts, once this one has ended."}
        spent: {$ref: "#/components/schemas/Cost"}
    CheckpointPage:
      type: object
      properties:
        next: {type: [string, "null"]}
        items:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              path: {type: string}
              bytes: {type: integer}
              modifiedAt: {$ref: "#/components/schemas/Time"}
              settled: {type: boolean, description: False while it may still be being written.}
              complete: {type: boolean, description: False if the save was cut off.}
              step: {type: [integer, "null"]}
              metrics: {type: array, items: {type: object, properties: {name: {type: string}, value: {type: number}}}}
              best: {type: boolean}
    NamedTexts: {type: array, items: {type: object, properties: {name: {type: string}, value: {type: string}}}}
    Results:
      type: object
      properties:
        metrics:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              last: {type: [number, "null"], description: Null if it is not finite.}
              best: {type: [number, "null"], description: Null if the name does not say which way is better.}
        parameters: {$ref: "#/components/schemas/NamedTexts"}
        provenance:
          description: What is not known is empty.
          type: object
          properties:
            commit: {type: string}
            diff: {type: string, description: The changes to tracked files that were not committed.}
            python: {type: string}
            cuda: {type: string}
            driver: {type: string}
            gpu: {type: string}
            packages: {$ref: "#/components/schemas/NamedTexts"}
    Difference:
      type: object
      properties:
        environment:
          type: array
          items: {type: object, properties: {name: {type: string}, from: {type: string}, to: {type: string}}}
        code: {type: string, description: A unified diff.}
    ImportedRun:
      type: object
      properties: {id: {type: string}, name: {type: string}, change: {enum: [added, updated, unchanged]}}
    Delivery:
      type: object
      properties:
        id: {type: string, description: The header webhook-id.}
        url: {type: string}
        event: {type: string}
        attempt: {type: integer}
        epoch: {type: [integer, "null"]}
        createdAt: {$ref: "#/components/schemas/Time"}
        state: {enum: [pending, delivered, failed]}
        tries: {type: integer}
        statusCode: {type: [integer, "null"]}
        message: {type: string, description: How the last try went.}
        nextTryAt: {$ref: "#/components/schemas/OptionalTime"}
    DeliveryPage:
      type: object
      properties: {items: {type: array, items: {$ref: "#/components/schemas/Delivery"}}, next: {type: [string, "null"]}}
    WebhookKey:
      type: object
      properties: {key: {type: string}}
    Footprint:
      type: object
      properties:
        logBytes: {type: integer}
        outputBytes: {type: integer}
        checkpointBytes: {type: integer}
        codeBytes: {type: integer}
        kept: {type: array, items: {type: string}, description: The user's own folders.}
    EventPage:
      type: object
      properties:
        next: {type: [string, "null"]}
        items:
          type: array
          items:
            type: object
            properties:
              time: {$ref: "#/components/schemas/Time"}
              attempt: {type: integer}
              kind: {enum: [status, log, notice, health]}
              level: {enum: [info, warning, error]}
              status: {anyOf: [{$ref: "#/components/schemas/Status"}, {type: "null"}]}
              message: {type: string}
              task: {type: string}
              line: {type: [integer, "null"], description: In that task's log.}
              code: {type: string, examples: [diverged, gpu_idle, damaged_file], description: Of the kind `health`.}
    Metrics:
      type: object
      properties:
        from: {$ref: "#/components/schemas/Time"}
        to: {$ref: "#/components/schemas/Time"}
        series:
          type: array
          items:
            type: object
            properties:
              metric: {enum: [gpuUtilization, gpuMemory, cpuUsage, cpuMemory]}
              unit: {enum: [percent, cores, bytes]}
              task: {type: string}
              gpu: {type: [integer, "null"]}
              limit: {type: [number, "null"], description: What the job reserved or the GPU has.}
              points:
                description: Milliseconds since 1970, and the value. Null marks a gap.
                type: array
                items: {type: array, prefixItems: [{type: integer}, {type: [number, "null"]}]}
    Progress:
      description: By what the job has logged. What is not known is null.
      type: object
      properties:
        epoch: {type: [number, "null"]}
        epochs: {type: [integer, "null"]}
        step: {type: [integer, "null"]}
        steps: {type: [integer, "null"]}
        fraction: {type: [number, "null"]}
        endsAt: {$ref: "#/components/schemas/OptionalTime"}
        lossTag: {type: string}
        loss: {type: [number, "null"], description: The last value. Null beside a tag means that it is not finite.}
        losses: {type: array, items: {type: [number, "null"]}, description: Up to 32 means along the curve.}
        points: {type: integer, description: Of all curves.}
        epochsDone: {type: integer}
        resultTag: {type: string}
        result: {type: [number, "null"], description: "The last value of its most telling metric, such as its test accuracy."}
    Curves:
      type: object
      properties:
        source: {enum: [none, eventFiles, wandb, mlflow, trainerState, table, visualdl, log]}
        finalValues: {type: object, description: Results that have no curve., additionalProperties: {type: [number, string]}}
        cursor: {type: string}
        warnings: {$ref: "#/components/schemas/Words"}
        curves:
          type: array
          items:
            type: object
            properties:
              run: {type: string}
              tag: {type: string}
              source: {enum: [none, eventFiles, wandb, mlflow, trainerState, table, visualdl, log]}
              from: {type: integer, description: Keep this many of the points that you have. These follow them.}
              count: {type: integer}
              points:
                description: Seconds since 1970, the step, and the value.
                type: array
                items:
                  type: array
                  prefixItems:
                    - {type: number}
                    - {type: integer}
                    - anyOf: [{type: number}, {enum: [NaN, Infinity, -Infinity]}]
    FilePage:
      type: object
      properties:
        next: {type: [string, "null"]}
        items:
          type: array
          items:
            type: object
            properties:
              path: {type: string}
              kind: {enum: [file, folder, other], description: A link that leads outside is `other`.}
              bytes: {type: integer}
              modifiedAt: {$ref: "#/components/schemas/Time"}
              executable: {type: boolean}
    ToolPage:
      type: object
      properties:
        next: {type: [string, "null"]}
        items:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              title: {type: string}
              runsInJob: {type: boolean}
              takesPort: {type: boolean}
              framework: {type: string}
              folder: {type: string}
    Viewer:
      type: object
      properties:
        id: {type: string}
        tool: {type: string}
        title: {type: string}
        jobs: {$ref: "#/components/schemas/Words"}
        jobNames: {$ref: "#/components/schemas/Words"}
        folder: {type: string}
        port: {type: integer}
        state: {enum: [idle, starting, ready, failed]}
        message: {type: string}
        needsConsent: {type: boolean, description: It would start with `allowShared`.}
        url: {type: string, description: Whoever has it can use the tool.}
        expiresAt: {$ref: "#/components/schemas/Time"}
        owner: {type: string}
    ViewerPage:
      type: object
      properties: {items: {type: array, items: {$ref: "#/components/schemas/Viewer"}}, next: {type: [string, "null"]}}
    LogPage:
      type: object
      properties:
        bytes: {type: integer}
        totalLines: {type: integer}
        lines:
          type: array
          items:
            type: object
            properties:
              number: {type: integer}
              text: {type: string, description: With its colour codes. Of a progress bar only the last state.}
              truncated: {type: boolean, description: The line is longer than 16 KiB.}
    LogMatches:
      type: object
      properties:
        total: {type: integer}
        before: {type: integer, description: How many matches come before the first one listed.}
        lines: {type: array, items: {type: integer}}
    Snapshot:
      type: object
      properties: {id: {type: string}, files: {type: integer}, bytes: {type: integer}}
    FreeName:
      type: object
      properties: {name: {type: string}}
    LibraryKind:
      enum: [projects, templates, environments, compute, data, credentials, clusters]
    LibraryItem:
      type: object
      required: [kind, name, title, description, spec]
      properties:
        kind: {$ref: "#/components/schemas/LibraryKind"}
        name: {type: string}
        title: {type: string}
        description: {type: string}
        project: {type: string, description: Empty if it belongs to all.}
        builtIn: {type: boolean, readOnly: true}
        revision: {type: integer}
        spec: {$ref: "#/components/schemas/JobSpec", description: The part of a job that the item fills in.}
        parameters: {type: array, items: {$ref: "#/components/schemas/DeclaredParameter"}, description: Of a template.}
        otherParameters: {type: boolean, description: A job may add parameters that the template does not declare.}
        onlyDeclared: {type: boolean, description: A job may add none even if the template declares none.}
        id: {type: string, format: uuid, readOnly: true, description: It stays through edits and renaming.}
        createdAt: {type: string, format: date-time, readOnly: true}
        inputs: {type: array, items: {$ref: "#/components/schemas/DeclaredInput"}, description: Of a template.}
        models: {type: array, items: {type: object, properties: {name: {type: string}, title: {type: string}}}}
        packages: {$ref: "#/components/schemas/Words", description: That a template's code imports.}
        starter: {type: boolean, description: A template's code and data give way to a job's own.}
        version: {type: string, description: Of an environment's framework.}
        software: {$ref: "#/components/schemas/Words", readOnly: true, description: What was found in an environment.}
        type: {enum: [token, password, accessKey, serviceAccount], description: Of a credential.}
        username: {type: string, description: Or an access key's id.}
        secret: {type: string, writeOnly: true}
        location: {type: string, description: Of a cluster.}
        engine: {enum: [local, slurm, kubernetes], description: Of a cluster.}
        ssh: {type: string, description: "A cluster's login host. Empty if Slurm's commands are on the server's computer."}
        workFolder: {type: string, default: ~/.trainyard}
        pollInterval: {type: string, default: 5s}
        context: {type: string, description: Of the kubeconfig. A Kubernetes cluster needs it.}
        namespace: {type: string, description: A Kubernetes cluster needs it.}
        kubeconfig: {type: string}
        volume: {type: string, description: "The claim that keeps jobs' files, or none. By default Trainyard makes one."}
        storageClass: {type: string, description: Of the claim that Trainyard makes.}
        volumeSize: {type: [string, integer], default: 100GiB}
        helperImage: {type: string}
        gpuLabel: {type: string, default: nvidia.com/gpu.product}
        runAsUser: {type: integer}
        pullTimeout: {type: string}
        gangTimeout: {type: string}
        autoscales: {type: boolean}
        owner: {type: string, description: "On a team server, who made it."}
        shared: {type: boolean, description: Other members may use this credential.}
    DeclaredParameter:
      type: object
      properties:
        name: {type: string}
        label: {type: string}
        description: {type: string}
        type: {enum: [string, integer, float, boolean, choice]}
        default: {$ref: "#/components/schemas/Scalar"}
        min: {type: number}
        max: {type: number}
        choices: {$ref: "#/components/schemas/Words"}
        required: {type: boolean, default: false}
        editable: {type: boolean, default: true}
        sensitive: {type: boolean, default: false}
        flag: {type: boolean, default: false, description: Passed as a bare flag when true.}
    DeclaredInput:
      type: object
      properties:
        name: {type: string}
        description: {type: string}
        formats: {$ref: "#/components/schemas/Words"}
        mountAt: {type: string}
        required: {type: boolean, default: true}
    LibraryPage:
      type: object
      properties:
        next: {type: [string, "null"]}
        items: {type: array, items: {$ref: "#/components/schemas/LibraryItem"}}
    ItemUses:
      type: object
      properties:
        items:
          type: array
          items:
            type: object
            properties: {kind: {$ref: "#/components/schemas/LibraryKind"}, name: {type: string}, project: {type: string}}
        jobs:
          description: The newest few.
          type: array
          items:
            type: object
            properties:
              id: {type: string}
              name: {type: string}
              project: {type: string}
              status: {$ref: "#/components/schemas/Status"}
        jobCount: {type: integer}
    ConnectionTest:
      type: object
      properties: {ok: {type: boolean}, message: {type: string}}
    Machine:
      type: object
      properties:
        name: {type: string}
        total: {$ref: "#/components/schemas/Resources"}
        reserved: {$ref: "#/components/schemas/Resources"}
        gpuProblem: {type: string, description: Why nvidia-smi gave no GPUs.}
        waitingJobs: {type: integer}
        queuePaused: {type: boolean, description: "Of the server's own queue."}
        storageBytes: {type: integer}
        gpus:
          type: array
          items:
            type: object
            properties:
              index: {type: integer}
              name: {type: string}
              memoryBytes: {type: [integer, "null"]}
              inUse: {type: boolean}
              mode: {$ref: "#/components/schemas/GpuMode"}
              outsiders: {type: array, items: {$ref: "#/components/schemas/GpuProcess"}}
    GpuMode:
      enum: [normal, shared, withdrawn]
    GpuProcess:
      type: object
      properties:
        pid: {type: integer}
        name: {type: string}
        memoryBytes: {type: integer}
    QueuePolicy:
      type: object
      properties:
        preemption: {type: boolean}
        defaultTimeLimit: {type: [string, "null"], examples: [12h]}
        maxTimeLimit: {type: [string, "null"], examples: [12h]}
    QueueEntry:
      type: object
      properties:
        place: {type: integer}
        id: {type: string}
        name: {type: string}
        project: {type: string}
        owner: {type: string}
        urgent: {type: boolean}
        resources: {$ref: "#/components/schemas/Resources"}
        gpuType: {type: string}
        reason: {type: string}
        reasonCode: {$ref: "#/components/schemas/ReasonCode"}
        reasonProgress: {type: "null"}
        timeLimit: {type: [string, "null"]}
        queuedAt: {$ref: "#/components/schemas/Time"}
        startsAt: {$ref: "#/components/schemas/OptionalTime"}
        schedulerId: {type: string}
        partition: {type: string}
        movable: {type: boolean, description: Whether Slurm lets your account move it.}
    Booking:
      type: object
      properties:
        id: {type: string}
        name: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        urgent: {type: boolean}
        gpus: {type: array, items: {type: integer}}
        from: {$ref: "#/components/schemas/Time"}
        to: {$ref: "#/components/schemas/OptionalTime"}
    Queue:
      type: object
      properties:
        cluster: {type: string}
        at: {$ref: "#/components/schemas/Time"}
        paused: {type: boolean}
        policy: {$ref: "#/components/schemas/QueuePolicy"}
        machine: {$ref: "#/components/schemas/Machine"}
        urgentJobs: {type: integer}
        waitingSince: {$ref: "#/components/schemas/OptionalTime"}
        items: {type: array, items: {$ref: "#/components/schemas/QueueEntry"}}
        timeline: {type: array, items: {$ref: "#/components/schemas/Booking"}}
        engine: {enum: [local, slurm, kubernetes]}
        note: {type: string, description: How far your account may reorder a Slurm queue.}
    Quota:
      type: object
      properties:
        scope: {enum: [projects, members], readOnly: true}
        name: {type: string, readOnly: true}
        gpus: {type: [integer, "null"]}
        cpus: {type: [number, "null"]}
        jobs: {type: [integer, "null"]}
        defaultTimeLimit: {type: [string, "null"], examples: [12h]}
        maxTimeLimit: {type: [string, "null"], examples: [12h]}
        used:
          type: [object, "null"]
          readOnly: true
          properties: {cpus: {type: number}, memoryBytes: {type: integer}, gpus: {type: integer}, jobs: {type: integer}}
    Quotas:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Quota"}}
        next: {type: [string, "null"]}
    NodeTask:
      type: object
      properties:
        id: {type: string}
        name: {type: string}
        project: {type: string}
        owner: {type: string}
        task: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        resources: {$ref: "#/components/schemas/Resources"}
        gpus: {type: array, items: {type: integer}}
        since: {$ref: "#/components/schemas/Time"}
    Node:
      type: object
      properties:
        cluster: {type: string}
        name: {type: string}
        total: {$ref: "#/components/schemas/Resources"}
        reserved: {$ref: "#/components/schemas/Resources"}
        gpus: {$ref: "#/components/schemas/Machine/properties/gpus"}
        gpuProblem: {type: string}
        waitingJobs: {type: integer}
        queuePaused: {type: boolean, description: "Of the server's own queue."}
        storageBytes: {type: integer}
        tasks: {type: array, items: {$ref: "#/components/schemas/NodeTask"}}
        state: {type: string, description: "Slurm's word, such as idle or drained."}
        reason: {type: string, description: Why it is down or drained.}
        partitions: {$ref: "#/components/schemas/Words"}
        features: {$ref: "#/components/schemas/Words"}
    ClusterStatus:
      type: object
      properties:
        cluster: {type: string}
        state:
          enum: [disconnected, connecting, asking, ready, degraded, unreachable]
          description: "`degraded` has files but no controller. `unreachable` is tried again, and `disconnected` is not."
        message: {type: string}
        prompt:
          type: [object, "null"]
          properties:
            id: {type: string}
            text: {type: string}
            confirms: {type: boolean, description: It takes yes or no. Any other answer is a secret.}
        steps:
          description: Up to the first that failed.
          type: array
          items:
            type: object
            properties:
              name: {enum: [connection, architecture, workFolder, runner, slurm, nodes, setup, submission, kubeconfig, permissions, volume]}
              title: {type: string}
              ok: {type: boolean}
              message: {type: string}
              limited: {type: boolean, description: "Jobs can run, but something else does not work."}
        seenAt: {$ref: "#/components/schemas/OptionalTime"}
        account: {type: string}
        home: {type: string}
        workFolder: {type: string}
        engine: {enum: [slurm, kubernetes]}
        slurmVersion: {type: string}
        kubernetesVersion: {type: string}
        autoscales: {type: boolean}
        containerRuntime: {enum: ["", apptainer, podman]}
        operator: {type: boolean, description: The account may move any job.}
        partitions:
          type: array
          items:
            type: object
            properties: {name: {type: string}, default: {type: boolean}, up: {type: boolean}, maxTime: {type: [string, "null"]}}
        nodes: {type: array, items: {$ref: "#/components/schemas/Node"}, description: Without their cluster and tasks.}
    ClusterStatuses:
      type: object
      properties: {items: {type: array, items: {$ref: "#/components/schemas/ClusterStatus"}}, next: {type: "null"}}
    PromptAnswer:
      type: object
      required: [id]
      properties: {id: {type: string}, answer: {type: [string, "null"], description: Null gives the sign-in up.}}
    KubeContexts:
      type: object
      properties:
        items:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              namespace: {type: string}
              current: {type: boolean}
        next: {type: [string, "null"]}
    SshHosts:
      type: object
      properties: {items: {$ref: "#/components/schemas/Words"}, next: {type: "null"}}
    Nodes:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Node"}}
        next: {type: [string, "null"]}
    UsageRow:
      type: object
      properties:
        project: {type: string}
        member: {type: string}
        jobs: {type: integer}
        gpuHours: {type: number}
        cpuHours: {type: number}
        cost: {type: number}
    Usage:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/UsageRow"}}
        total: {$ref: "#/components/schemas/UsageRow"}
    JobOnDisk:
      type: object
      properties:
        id: {type: string}
        name: {type: string}
        project: {type: string}
        owner: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        endedAt: {$ref: "#/components/schemas/OptionalTime"}
        bytes: {type: integer}
        deletedAt: {$ref: "#/components/schemas/OptionalTime", description: Set while it is in the trash.}
        exportFailed: {type: boolean, description: "Its folder may hold the only copy of its outputs, so no clean-up takes it."}
    BackupProgress:
      type: object
      properties:
        copiedBytes: {type: integer}
        totalBytes: {type: integer, description: 0 until the files have been measured.}
    CachedSource:
      type: object
      properties:
        id: {type: string}
        name: {type: string}
        fetchedAt: {$ref: "#/components/schemas/Time"}
        inUse: {type: boolean}
        bytes: {type: integer}
    Disk:
      type: object
      properties:
        jobs: {type: array, items: {$ref: "#/components/schemas/JobOnDisk"}}
        cache: {type: array, items: {$ref: "#/components/schemas/CachedSource"}}
        snapshotBytes: {type: integer}
        freeBytes: {type: integer}
        jobsFolder: {type: string, description: Has the jobs and snapshots folders that new jobs go to.}
    CleanUp:
      type: object
      properties:
        jobs: {$ref: "#/components/schemas/Words"}
        cache: {$ref: "#/components/schemas/Words"}
        refusals: {$ref: "#/components/schemas/Words", readOnly: true, description: Why each of the others stays.}
    TokenRequest:
      type: object
      properties:
        name: {type: string}
        expiresIn: {type: [string, "null"], examples: [90d]}
        accessKey: {type: boolean, default: false, description: It can also sign requests to the ModelArts API.}
    Token:
      type: object
      properties:
        name: {type: string}
        member: {type: string}
        createdAt: {$ref: "#/components/schemas/Time"}
        expiresAt: {$ref: "#/components/schemas/OptionalTime"}
        usedAt: {$ref: "#/components/schemas/OptionalTime"}
        secret: {type: string}
        isSignIn: {type: boolean}
        isCurrent: {type: boolean, description: The request for the list came with it.}
        accessKeyId: {type: string, description: Empty unless it is an access key.}
    Tokens:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Token"}}
        next: {type: [string, "null"]}
    AuditEntry:
      type: object
      properties:
        time: {$ref: "#/components/schemas/Time"}
        member: {type: string}
        token: {type: string, description: The name of the API token that was used.}
        action: {type: string, examples: [job.stop]}
        subject: {type: string}
        message: {type: string}
    Audit:
      type: object
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/AuditEntry"}}
        next: {type: [string, "null"]}
    SignIn:
      type: object
      required: [name, password]
      properties: {name: {type: string}, password: {type: string}, device: {type: string, description: Names the token.}}
    PasswordChange:
      type: object
      required: [current, password]
      properties: {current: {type: string}, password: {type: string, minLength: 12}}
    Member:
      type: object
      properties:
        name: {type: string}
        account: {type: string, description: The Unix account that their jobs run as.}
        roles:
          type: object
          description: By project. `*` is all projects, and its admins are those of the server.
          additionalProperties: {enum: [viewer, researcher, admin]}
        urgent: {type: boolean, description: They may submit urgent jobs.}
        disabled: {type: boolean}
        isSole: {type: boolean, readOnly: true, description: The owner of a personal server.}
        signedInAt: {$ref: "#/components/schemas/OptionalTime"}
        password: {type: string, readOnly: true}
    Members:
      type: object
      properties: {items: {type: array, items: {$ref: "#/components/schemas/Member"}}, next: {type: "null"}}
    UploadState:
      type: object
      properties: {bytes: {type: integer}, complete: {type: boolean}}
    Server:
      type: object
      properties:
        version: {type: string}
        pid: {type: integer}
        url: {type: string}
        dataFolder: {type: string}
        user: {type: string}
        machine: {$ref: "#/components/schemas/Machine"}
        member: {$ref: "#/components/schemas/Member"}
        home: {type: string, description: Of your Unix account.}
        uploads: {type: string, description: Your folder for code on its way to a snapshot.}
    Problem:
      type: object
      required: [type, title, status, detail, code]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        code:
          enum: [internal, malformed, invalid, unauthorized, forbidden, not_found, method_not_allowed, conflict, too_large, storage,
            too_many_tries, unreachable]
        field: {type: string, description: The first field at fault.}
        errors:
          type: array
          items:
            type: object
            properties:
              field: {type: string, examples: [compute.gpus, "data[1].path"]}
              message: {type: string}
              line: {type: [integer, "null"]}
