"""Walks a training job through the vendor's own SDK. Takes the server's address, an access key and its secret."""

import sys
import time

from huaweicloudsdkcore.auth.credentials import BasicCredentials
from huaweicloudsdkcore.exceptions.exceptions import ClientRequestException
from huaweicloudsdkmodelarts import v1 as sdk

url, key, secret = sys.argv[1:]
credentials = BasicCredentials(key, secret, "default")
client = sdk.ModelArtsClient.new_builder().with_credentials(credentials).with_endpoints([url]).build()

flavors = client.show_training_job_flavors(sdk.ShowTrainingJobFlavorsRequest()).flavors
engines = client.show_training_job_engines(sdk.ShowTrainingJobEnginesRequest()).items
print("offered", flavors[0].flavor_id, any(engine.engine_id == "ready-pytorch" for engine in engines))

algorithm = client.create_algorithm(sdk.CreateAlgorithmRequest(body={
    "metadata": {"name": "echo"},
    "job_config": {"code_dir": "/lab/code/", "boot_file": "/lab/code/echo.py", "engine": {"engine_id": "plain"},
                   "parameters": [{"name": "epochs", "value": "1"}]},
})).metadata.id
print("algorithm", client.show_algorithm_by_uuid(sdk.ShowAlgorithmByUuidRequest(algorithm_id=algorithm)).metadata.name)

job = {"training_job_id": client.create_training_job(sdk.CreateTrainingJobRequest(body={
    "kind": "job",
    "metadata": {"name": "run"},
    "algorithm": {"id": algorithm, "parameters": [{"name": "epochs", "value": "3"}],
                  "environments": {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "wheels"}},
    "spec": {"resource": {"flavor_id": flavors[0].flavor_id, "node_count": 1}},
})).metadata.id}


def phase():
    return client.show_training_job_details(sdk.ShowTrainingJobDetailsRequest(**job)).status.phase


def last_line():
    request = sdk.ShowTrainingJobLogsPreviewRequest(task_id="worker-0", **job)
    return client.show_training_job_logs_preview(request).content.strip().rpartition("\n")[2]


while phase() in ("Pending", "Creating") or (phase() == "Running" and not last_line().startswith("beta")):
    time.sleep(0.1)
print(phase(), last_line())
metrics = client.show_training_job_metrics(sdk.ShowTrainingJobMetricsRequest(task_id="worker-0", **job)).metrics
events = client.list_training_job_events(sdk.ListTrainingJobEventsRequest(**job)).events
print(metrics[0].metric, len(events) > 0, client.list_training_jobs(sdk.ListTrainingJobsRequest(body={})).total)

client.stop_training_job(sdk.StopTrainingJobRequest(body={"action_type": "terminate"}, **job))
while phase() in ("Running", "Terminating"):
    time.sleep(0.1)
print(phase())
client.delete_training_job(sdk.DeleteTrainingJobRequest(**job))
client.delete_algorithm(sdk.DeleteAlgorithmRequest(algorithm_id=algorithm))
try:
    phase()
except ClientRequestException as error:
    print("then", error.status_code)
