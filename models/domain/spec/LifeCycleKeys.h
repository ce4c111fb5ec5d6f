#pragma once

#include "models/document/KeyTable.h"
#include "models/domain/spec/JobSpec.h"

// Reads and writes a job file's `deployment`, `checkpoints` and `webhooks`.
namespace ty {

Deployment readDeployment(const FieldReader& in);
DocumentNode writeDeployment(const Deployment& deployment);

CheckpointPolicy readCheckpoints(const FieldReader& in);
DocumentNode writeCheckpoints(const CheckpointPolicy& policy);

Webhook readWebhook(const FieldReader& in);
DocumentNode writeWebhook(const Webhook& webhook);

} // namespace ty
