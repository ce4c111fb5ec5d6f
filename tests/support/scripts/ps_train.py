"""TensorFlow with a parameter server, from TF_CONFIG alone.

Each worker trains only its own weight on the server, and waits until the other's is right too.
"""

import time

import tensorflow as tf

tf.compat.v1.disable_eager_execution()
cluster = tf.distribute.cluster_resolver.TFConfigClusterResolver()
server = tf.distribute.Server(cluster.cluster_spec(), job_name=cluster.task_type, task_index=cluster.task_id)
if cluster.task_type == "ps":
    server.join()

with tf.device("/job:ps/task:0"):
    weights = [tf.Variable(0.0, name=f"weight{index}") for index in range(2)]
    finished = [tf.Variable(False, name=f"finished{index}") for index in range(2)]
own = cluster.task_id
with tf.device(f"/job:worker/task:{own}"):
    step = tf.compat.v1.train.GradientDescentOptimizer(0.1).minimize(tf.square(weights[own] - (own + 1)))
    ready = tf.compat.v1.report_uninitialized_variables(weights + finished)

config = tf.compat.v1.ConfigProto(device_filters=["/job:ps", f"/job:worker/task:{own}"])
with tf.compat.v1.Session(server.target, config=config) as session:
    session.run([weights[own].initializer, finished[own].initializer])
    for _ in range(100):
        session.run(step)
    session.run(finished[own].assign(True))
    while len(session.run(ready)) > 0 or not all(session.run(finished)):
        time.sleep(0.05)
    print("learned", [round(float(weight), 2) for weight in session.run(weights)])
