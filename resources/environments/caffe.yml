# conda-forge builds Caffe for the CPU only. It links OpenCV 4.2 without asking for it, and that version's own
# dependencies are hard to meet. The few functions that Caffe calls are the same in 4.5.
channels: [conda-forge]
dependencies:
  - python=3.6
  - pip
  - caffe=1.0
  - opencv=4.5.1
# then: for part in core imgcodecs imgproc; do ln -s "libopencv_$part.so.4.5" "lib/libopencv_$part.so.4.2"; done
