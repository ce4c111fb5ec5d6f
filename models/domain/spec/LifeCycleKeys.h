#pragma once

#include "models/domain/spec/JobSpec.h"
#include "models/document/KeyTable.h"

// Reads and writes a job file's `deployment`, `checkpoints` and `webhooks`.
namespace ty {

Deployment readDeployment(const FieldReader& in);
Node writeDeployment(const Deployment& deployment);

CheckpointPolicy readCheckpoints(const FieldReader& in);
Node writeCheckpoints(const CheckpointPolicy& policy);

Webhook readWebhook(const FieldReader& in);
Node writeWebhook(const Webhook& webhook);

} // namespace ty
