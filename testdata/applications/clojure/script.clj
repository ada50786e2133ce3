(defprotocol Shape (area [shape]))
(defrecord Rectangle [width height] Shape (area [_] (* width height)))
(defmulti describe even?)
(defmethod describe true [n] (str n " is even"))
(defmethod describe false [n] (str n " is odd"))

(println (map (comp describe area) [(->Rectangle 2 3) (->Rectangle 5 7)]))
(println (into (sorted-map) (frequencies (map #(mod (* % %) 11) (range 1000)))))
(println (reduce + (map / (range 1 20))))
